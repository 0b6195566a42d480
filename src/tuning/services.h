#pragma once

#include "access/grants.h"
#include "timeline/services.h"

namespace seamline::tuning {

// What replaying recorded calls needs.
struct Services : timeline::Services {
  store::Store& store;
  access::Grants& grants;
};

}  // namespace seamline::tuning
