#pragma once

#include <string_view>

#include "net/server.h"
#include "server/service.h"

namespace seamline::server {

// What answers under a path.
struct Mount {
  std::string_view name;  // Stands for the path, which may hold a user's name, in metrics and logs.
  std::string_view path;  // It takes PATH and PATH/..., so "/" takes no other.
  net::Task<> (*handle)(Service&, net::Request&, net::Responder&);
  // Puts an error in the shape that its clients expect.
  net::Response (*refuse)(std::string_view path, const Error&);
  bool needs_store = true;
};

// Whether the request is from this machine or has some valid token. Its route checks the rest.
net::Task<Result<>> check_is_known(Service& service, const net::Request& head);

const Mount& mount_at(std::string_view path);

}  // namespace seamline::server
