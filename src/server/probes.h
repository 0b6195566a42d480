#pragma once

#include "net/server.h"
#include "server/service.h"

// What monitors ask of a node. docs/operations.md describes the answers.
namespace seamline::server {

net::Task<> answer_liveness(Service& service, net::Request& request, net::Responder& responder);
// These two block.
net::Response answer_readiness(Service& service, const net::Request& request);
net::Response answer_metrics(Service& service, const net::Request& request);

}  // namespace seamline::server
