#pragma once

#include <chrono>
#include <cstddef>
#include <vector>

#include "upkeep/services.h"

namespace seamline::upkeep {

// The approvals of one kind that wait for one sort of approver.
struct Backlog {
  access::ApprovalKind kind = access::ApprovalKind::call;
  policy::Approver approver = policy::Approver::user;
  std::size_t waiting = 0;
  std::chrono::milliseconds longest_wait{0};
};

// Over all users, with the empty ones. Takes time linear in what waits.
std::vector<Backlog> measure_backlogs(const Services& services);

}  // namespace seamline::upkeep
