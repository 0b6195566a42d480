#pragma once

#include "net/server.h"
#include "server/service.h"

// What monitors ask of a node. docs/operations.md describes the answers.
namespace seamline::server {

net::Task<> answer_liveness(Service& service, net::Request& request, net::Responder& responder);
net::Task<> answer_readiness(Service& service, net::Request& request, net::Responder& responder);
net::Task<> answer_metrics(Service& service, net::Request& request, net::Responder& responder);

// Whether the store can be read and written. It blocks.
bool probe_store(store::Store& store);

}  // namespace seamline::server
