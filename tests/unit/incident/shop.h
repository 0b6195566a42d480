#pragma once

#include <gmock/gmock.h>

#include <atomic>

#include "api/services.h"
#include "guard/decisions.h"
#include "incident/revoke.h"
#include "support/shop_client.h"
#include "support/temp_folder.h"
#include "upkeep/verification.h"

namespace seamline::incident {

using shop::Client;
using shop::kAdmin;
using shop::kAnn;
using shop::kOrder;
using shop::kThief;
using shop::kTicket;

class Shop : public ::testing::Test {
 protected:
  // Each reading of the clock is a millisecond later.
  std::unique_ptr<guard::Core> open(policy::Policy policy = {}) {
    return guard::Core::open(folder.path(), std::move(policy),
                             [this] { return from_millis(++millis); })
        .value();
  }

  // What the agent proposes in a conversation, approved if it waits.
  MemoryId remember(const std::string& session, const std::string& key, const std::string& value) {
    const memory::Outcome outcome = propose(session, key, value);
    if (outcome.approval.empty()) return outcome.entry.value().id;
    return guard::decide(*core, kAnn, outcome.approval, true, "").value().memory.value().id;
  }

  memory::Outcome propose(const std::string& session, const std::string& key,
                          const std::string& value) {
    memory::Writer writer = memory::Writer::of({access::Role::agent}).value();
    writer.provenance = core->provenance_of(kAnn.user, session, value);
    return core->memories()
        .submit(writer, {.user = kAnn.user, .key = key, .value = {value}, .session = session})
        .value();
  }

  MemoryId write(const std::string& key, const std::string& value) {
    return core->memories()
        .submit(memory::Writer::of(kAnn).value(),
                {.user = kAnn.user, .key = key, .value = {value}, .reason = "mine"})
        .value()
        .entry.value()
        .id;
  }

  memory::Version latest(const MemoryId& id) {
    return core->memories().reader().find(kAdmin, id).value().latest;
  }

  access::ApprovalStatus status_of(const ApprovalId& id) {
    return core->store().database().read(
        [&](store::Reader& reader) { return core->approvals().find(reader, id).value().status; });
  }

  // Each item as "kind link".
  static std::vector<std::string> links_of(const std::vector<Item>& items) {
    std::vector<std::string> links;
    links.reserve(items.size());
    for (const Item& item : items)
      links.push_back(std::string(name_of(item.kind)) + " " + std::string(name_of(item.tie.link)));
    return links;
  }

  testing::TempFolder folder;
  std::atomic<std::int64_t> millis = 1'767'225'600'000;
  Services services() const { return api::incident_services(*core); }

  std::unique_ptr<guard::Core> core = open();
};

}  // namespace seamline::incident
