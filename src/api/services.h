#pragma once

#include "guard/core.h"
#include "incident/services.h"
#include "tuning/services.h"
#include "upkeep/services.h"

// The parts of a core that each job is given.
namespace seamline::api {

inline timeline::Services timeline_services(guard::Core& core) {
  return {core.log(), core.approvals(), core.ledger(), core.policy(), core.secrets()};
}

inline incident::Services incident_services(guard::Core& core) {
  return {timeline_services(core), core.store(), core.grants(), core.memories()};
}

inline tuning::Services tuning_services(guard::Core& core) {
  return {timeline_services(core), core.store(), core.grants()};
}

inline transfer::Services transfer_services(guard::Core& core) {
  return {core.store(), core.log(), core.memories(), core.policy(), core.secrets()};
}

inline upkeep::Services upkeep_services(guard::Core& core) {
  return {transfer_services(core), core.tokens(), core.approvals(), core.grants()};
}

}  // namespace seamline::api
