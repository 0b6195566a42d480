#include <seamline/memory.h>

#include "chat_memory/provenance.h"
#include "config/served.h"
#include "guard/decisions.h"
#include "library/failure.h"
#include "library/transcript.h"

namespace seamline {

// What a MemoryStore holds.
struct detail::Folder {
  std::unique_ptr<guard::Core> core;
};

// What Memories hold.
struct detail::Access {
  std::shared_ptr<Folder> folder;
  access::Principal principal;  // Always bound to the user.
  std::string session;
  std::shared_ptr<Transcript> transcript;  // May be null.

  guard::Core& core() const { return *folder->core; }
};

namespace {

using detail::Access;
using library::or_raise;
using memory::Action;

constexpr std::size_t kPage = 1000;

// The public enums keep their values whatever becomes of the core's.
Memory::Trust trust_of(memory::Trust trust) {
  if (trust == memory::Trust::confirmed) return Memory::Trust::confirmed;
  if (trust == memory::Trust::unconfirmed) return Memory::Trust::unconfirmed;
  return trust == memory::Trust::tainted ? Memory::Trust::tainted : Memory::Trust::low;
}

Outcome::Status status_of(memory::WriteStatus status) {
  if (status == memory::WriteStatus::applied) return Outcome::Status::applied;
  if (status == memory::WriteStatus::unchanged) return Outcome::Status::unchanged;
  return status == memory::WriteStatus::pending ? Outcome::Status::pending
                                                : Outcome::Status::blocked;
}

Memory memory_of(const memory::Entry& entry, const memory::Version& version) {
  return {.id = entry.id.str(),
          .space = entry.name_space,
          .key = entry.key,
          .value = {version.value.bytes, version.value.is_json},
          .version = version.number,
          .active = version.status == memory::Status::active,
          .trust = trust_of(version.trust),
          .origin = version.origin.label(),
          .changed_by = std::string(name_of(version.changed_by)),
          .reason = version.reason,
          .created_at = entry.created_at,
          .updated_at = version.changed_at};
}

Memory memory_of(const memory::Entry& entry) {
  return memory_of(entry, entry.latest);
}

std::string space_or_default(std::string_view space) {
  return std::string(space.empty() ? memory::kDefaultNamespace : space);
}

memory::Provenance provenance_of(const Access& access, std::string_view words) {
  // What the gateway has seen of this user counts, even for a conversation that it didn't see.
  memory::Provenance seen =
      access.core().provenance_of(access.principal.user, access.session, words);
  if (!access.transcript || !seen.untrusted_source.empty()) return seen;
  const std::lock_guard lock(access.transcript->mutex);
  const action::Scene& scene = access.transcript->read().scene();
  return chat_memory::provenance_in(scene.turns, scene.tainted, words);
}

// No thread of ours runs in the caller's process, so each write makes its own checkpoint.
void checkpoint(const Access& access) {
  access.core().log().checkpoints().flush();
}

Outcome submit(const Access& access, memory::Change change) {
  guard::Core& core = access.core();
  change.session = access.session;
  memory::Writer writer = or_raise(memory::Writer::of(access.principal));
  or_raise(check_form(change, core.policy().memory));
  if (writer.is_conversation() && !change.value.bytes.empty()) {
    writer.provenance = provenance_of(access, change.value.words());
  }
  memory::Outcome outcome = or_raise(core.memories().submit(writer, change));
  checkpoint(access);
  return {.status = status_of(outcome.status),
          .reason = std::move(outcome.reason),
          .approval_id = outcome.approval.str(),
          .memory = outcome.entry ? std::optional(memory_of(*outcome.entry)) : std::nullopt};
}

guard::Decision decide(const Access& access, std::string_view id, bool approve,
                       std::string_view reason) {
  guard::Core& core = access.core();
  const ApprovalId approval(id);
  const auto found = core.store().database().read(
      [&](store::Reader& reader) { return core.approvals().find(reader, approval); });
  if (!found || found->kind != access::ApprovalKind::memory) {
    library::raise(access::no_such_approval(approval));
  }
  auto decision = or_raise(guard::decide(core, access.principal, approval, approve, reason));
  checkpoint(access);
  return decision;
}

std::shared_ptr<Access> access_for(std::shared_ptr<detail::Folder> folder, access::Role role,
                                   std::string_view user, std::string_view session = {}) {
  return std::make_shared<Access>(
      Access{std::move(folder), {role, or_raise(parse_user_name(user))}, std::string(session)});
}

Policy served_policy(const std::filesystem::path& folder) {
  const auto served = config::read_served(folder);
  if (!served || served->file.empty()) return {};
  or_raise(check_present(*served, folder, "pass a Policy"));
  return Policy::load(served->file);
}

}  // namespace

Memories::Memories(std::shared_ptr<const Access> access) : access_(std::move(access)) {}

Outcome Memories::remember(const Draft& draft) const {
  memory::Change change{.user = access_->principal.user,
                        .name_space = space_or_default(draft.space),
                        .key = draft.key,
                        .value = {draft.value.text, draft.value.is_json},
                        .reason = draft.reason};
  if (!draft.copy_of.empty()) {
    const auto source =
        access_->core().memories().reader().find(access_->principal, MemoryId(draft.copy_of));
    change.max_trust = or_raise(source).latest.trust;
  }
  return submit(*access_, std::move(change));
}

Outcome Memories::change(std::string_view id, const Value& value, std::string_view reason) const {
  return submit(*access_, {.action = Action::edit,
                           .id = MemoryId(id),
                           .value = {value.text, value.is_json},
                           .reason = std::string(reason)});
}

Outcome Memories::forget(std::string_view id, std::string_view reason) const {
  return submit(*access_,
                {.action = Action::remove, .id = MemoryId(id), .reason = std::string(reason)});
}

Outcome Memories::rollback(std::string_view id, std::int64_t version,
                           std::string_view reason) const {
  return submit(*access_, {.action = Action::rollback,
                           .id = MemoryId(id),
                           .to_version = version,
                           .reason = std::string(reason)});
}

std::optional<Memory> Memories::find(std::string_view key, std::string_view space) const {
  or_raise(check_name("the key", key));
  guard::Core& core = access_->core();
  const memory::Entry wanted{.user = access_->principal.user,
                             .name_space = space_or_default(space),
                             .key = std::string(key)};
  const auto match = core.store().database().read(
      [&](store::Reader& reader) { return core.memories().entries().find_match(reader, wanted); });
  if (!match) return std::nullopt;
  const auto entry = core.memories().reader().find(access_->principal, match->id);
  return entry && entry->is_active() ? std::optional(memory_of(*entry)) : std::nullopt;
}

std::vector<Memory> Memories::recall(std::string_view query, std::size_t limit,
                                     std::string_view space) const {
  const recall::Recalled recalled = or_raise(
      access_->core().retriever().recall(access_->principal, {.user = access_->principal.user,
                                                              .text = std::string(query),
                                                              .limit = limit,
                                                              .name_space = std::string(space)}));
  std::vector<Memory> memories;
  memories.reserve(recalled.hits.size());
  for (const recall::Hit& hit : recalled.hits) memories.push_back(memory_of(hit.entry));
  return memories;
}

std::vector<Memory> Memories::list(std::string_view space) const {
  memory::EntryQuery query{
      .name_space = std::string(space), .status = memory::Status::active, .limit = kPage};
  std::vector<Memory> memories;
  for (;;) {
    const auto page = or_raise(access_->core().memories().reader().list(access_->principal, query));
    for (const memory::Entry& entry : page) memories.push_back(memory_of(entry));
    if (page.size() < kPage) return memories;
    query.before = page.back().position;
  }
}

std::vector<Memory> Memories::history(std::string_view id) const {
  const auto full = or_raise(
      access_->core().memories().reader().find_with_history(access_->principal, MemoryId(id)));
  std::vector<Memory> versions;
  versions.reserve(full.history.size());
  for (const memory::Version& version : full.history) {
    versions.push_back(memory_of(full.entry, version));
  }
  return versions;
}

std::vector<Proposal> Memories::pending() const {
  guard::Core& core = access_->core();
  const access::ApprovalQuery query{.user = access_->principal.user,
                                    .kind = access::ApprovalKind::memory,
                                    .status = access::ApprovalStatus::pending,
                                    .limit = INT64_MAX};
  std::vector<Proposal> proposals;
  for (const access::Approval& approval : core.store().database().read(
           [&](store::Reader& reader) { return core.approvals().list(reader, query); })) {
    proposals.push_back({approval.id.str(), approval.summary, approval.reason});
  }
  return proposals;
}

Memory Memories::approve(std::string_view approval_id, std::string_view reason) const {
  return memory_of(decide(*access_, approval_id, true, reason).memory.value());
}

void Memories::reject(std::string_view approval_id, std::string_view reason) const {
  decide(*access_, approval_id, false, reason);
}

MemoryStore::MemoryStore(const std::filesystem::path& folder)
    : MemoryStore(folder, served_policy(folder)) {}

MemoryStore::MemoryStore(const std::filesystem::path& folder, const Policy& policy)
    : folder_(std::make_shared<detail::Folder>(
          detail::Folder{or_raise(guard::Core::open(folder, policy.rules_->policy))})) {}

Memories MemoryStore::for_agent(std::string_view user, std::string_view session) const {
  return Memories(access_for(folder_, access::Role::agent, user, session));
}

Memories MemoryStore::for_agent(const Conversation& conversation) const {
  const library::Scope& scope = conversation.transcript_->scope;
  auto access = access_for(folder_, access::Role::agent, scope.user, scope.conversation);
  access->transcript = conversation.transcript_;
  return Memories(std::move(access));
}

Memories MemoryStore::for_user(std::string_view user) const {
  return Memories(access_for(folder_, access::Role::user, user));
}

}  // namespace seamline
