#include "upkeep/backlog.h"

#include <algorithm>

#include "upkeep/queries.h"

namespace seamline::upkeep {

std::vector<Backlog> measure_backlogs(const Services& services) {
  std::vector<Backlog> backlogs{{access::ApprovalKind::call, policy::Approver::user},
                                {access::ApprovalKind::call, policy::Approver::reviewer},
                                {access::ApprovalKind::memory, policy::Approver::user}};
  const Time now = services.store.now();
  services.store.database().read([&](store::Reader& reader) {
    for (const ApprovalId& id : queries::waiting_approvals(reader, now)) {
      const auto approval = services.approvals.find(reader, id);
      if (!approval) continue;
      for (Backlog& backlog : backlogs) {
        if (backlog.kind != approval->kind || backlog.approver != approval->approver) continue;
        ++backlog.waiting;
        backlog.longest_wait = std::max(backlog.longest_wait, now - approval->created_at);
      }
    }
  });
  return backlogs;
}

}  // namespace seamline::upkeep
