#pragma once

#include "access/grants.h"
#include "memory/memories.h"
#include "timeline/services.h"

namespace seamline::incident {

// What tracing and revoking need.
struct Services : timeline::Services {
  store::Store& store;
  access::Grants& grants;
  memory::Memories& memories;
};

}  // namespace seamline::incident
