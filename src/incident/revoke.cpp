#include "incident/revoke.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <ranges>
#include <set>

#include "base/text.h"
#include "incident/remedies.h"
#include "incident/source.h"

namespace seamline::incident {
namespace {

constexpr std::string_view kRevoke = "incident.revoke";
constexpr std::string_view kUndo = "incident.undo";

// Thrown out of a transaction, so that none of it is kept.
struct Abandoned : std::exception {
  explicit Abandoned(Error cause) : error(std::move(cause)) {}
  Error error;
};

std::optional<UserName> bound_user(const access::Principal& principal) {
  return principal.user.empty() ? std::nullopt : std::optional(principal.user);
}

std::optional<Revocation> read_revocation(const Services& services, store::Reader& reader,
                                          const std::optional<UserName>& user,
                                          std::string_view id) {
  if (!id.starts_with("rvk_")) return std::nullopt;
  std::optional<Revocation> found;
  const auto records =
      services.log.list(reader, {.user = user, .subject = std::string(id), .limit = INT64_MAX});
  for (const audit::Record& record : records | std::views::reverse) {
    const auto details = json::Document::parse(record.details, {.values = record.details.size()});
    if (!record.intact || !details) continue;
    if (!found && record.entry.action == kRevoke) {
      found = Revocation{
          std::string(id), record.entry.position, std::string((*details)["source"].text()),
          record.reason,   record.changed_by,     record.entry.at};
    }
    if (!found) continue;
    found->is_undone |= record.entry.action == kUndo;
    for (const json::Value item : (*details)["items"]) {
      // The log masks what looks like a secret, and a user's name may.
      found->steps.emplace_back(step_from(item)).user = record.user;
    }
    for (const json::Value kept : (*details)["kept"]) found->kept.emplace_back(kept.text());
  }
  return found;
}

std::vector<Revocation> read_revocations(const Services& services, store::Reader& reader,
                                         const std::optional<UserName>& user,
                                         std::optional<std::int64_t> before, std::size_t limit) {
  constexpr std::size_t kEntriesPerQuery = 100;
  std::vector<Revocation> revocations;
  std::set<std::string> seen;
  audit::Query query{.user = user, .before = before, .limit = kEntriesPerQuery};
  query.action = kRevoke;
  for (auto records = services.log.list(reader, query); !records.empty();
       records = services.log.list(reader, query)) {
    for (const audit::Record& record : records) {
      if (revocations.size() == limit) return revocations;
      query.before = record.entry.position;
      if (!seen.insert(record.entry.subject).second) continue;
      if (auto found = read_revocation(services, reader, user, record.entry.subject)) {
        revocations.push_back(std::move(*found));
      }
    }
  }
  return revocations;
}

Error no_such_revocation(std::string_view id) {
  return {ErrorKind::not_found,
          "no revocation has the id " + text::printable(text::shorten(id, 100))};
}

// `details` gives the members of each user's entry.
template <typename Details>
void log_for_each_user(const Services& services, store::Transaction& transaction,
                       const std::vector<Step>& steps, audit::Event event, const Details& details) {
  std::map<UserName, std::vector<const Step*>> by_user;
  for (const Step& step : steps) by_user[step.user].push_back(&step);
  for (const auto& [user, own] : by_user) {
    event.user = user;
    event.details = details(own);
    services.log.append(transaction, event);
  }
}

// A text may be one user's words. It stays out of chains that erasing that user would not reach,
// and that others read.
std::string_view source_to_record(const Inquiry& inquiry, const std::vector<Step>& steps) {
  const bool has_one_user =
      std::ranges::all_of(steps, [&](const Step& step) { return step.user == steps.front().user; });
  const bool is_text = Source::parse(inquiry.source).value().kind == Source::Kind::text;
  return is_text && !has_one_user ? "text:…" : std::string_view(inquiry.source);
}

// Undoing this one would bring back what a later one was also meant to remove.
Result<> check_is_last(const Services& services, store::Reader& reader,
                       const Revocation& revocation) {
  std::set<std::string_view> changed;
  std::set<UserName> users;
  for (const Step& step : revocation.steps) {
    if (step.remedy != Remedy::none) changed.insert(step.id);
    users.insert(step.user);
  }
  for (const UserName& user : users) {
    for (const Revocation& later :
         read_revocations(services, reader, user, std::nullopt, SIZE_MAX)) {
      if (later.id == revocation.id) break;
      const auto is_shared = [&](const Step& step) { return changed.contains(step.id); };
      if (later.is_undone || std::ranges::none_of(later.steps, is_shared)) continue;
      return fail(
          ErrorKind::conflict,
          fmt::format("the later revocation {} covers some of the same items; undo it first",
                      later.id),
          "overlaps");
    }
  }
  return {};
}

Result<> check_may_undo(const access::Principal& principal, const Revocation& revocation) {
  if (principal.role != access::Role::admin && !revocation.by.starts_with("user ")) {
    return fail(ErrorKind::forbidden, "an admin made this revocation, and only one can undo it",
                "admin_only");
  }
  if (revocation.is_undone) {
    return fail(ErrorKind::conflict, revocation.id + " was undone already", "undone");
  }
  return {};
}

}  // namespace

Result<Preview> preview(const Services& services, const access::Principal& principal,
                        const Inquiry& inquiry) {
  return trace(services, principal, inquiry).map([&](Trace found) {
    std::ranges::stable_partition(found.touched, [&](const Item& item) {
      return remedy_for(item, inquiry.is_wide) != Remedy::none;
    });
    return Preview{std::move(found.touched), inquiry.is_wide};
  });
}

Result<Revocation> revoke(const Services& services, const access::Principal& principal,
                          const Inquiry& inquiry, std::string_view reason,
                          std::string_view digest) try {
  if (auto checked = access::check_reason(reason); !checked) return fail(checked.error());
  if (text::trim(reason).empty()) {
    return fail(ErrorKind::invalid, "a revocation needs a reason", "reason_required");
  }
  const auto plan = preview(services, principal, inquiry);
  if (!plan) return fail(plan.error());
  if (!digest.empty() && digest != plan->digest()) {
    return fail(ErrorKind::conflict,
                "what would be revoked has changed since the preview; look again", "stale");
  }
  if (plan->changes() == 0) {
    return fail(ErrorKind::conflict, "nothing of this source is left to revoke",
                "nothing_to_revoke");
  }

  // What was dealt with before is recorded too, so that undoing that cannot bring it back.
  std::vector<Step> steps;
  std::vector<std::int64_t> clean_versions;
  for (const Item& item : plan->items) {
    if (!item.tie.is_derived() && !plan->is_wide) continue;
    steps.push_back({item.kind, item.id, item.user, item.conversation, item.turn,
                     remedy_for(item, plan->is_wide), item.state, item.version});
    clean_versions.push_back(item.clean_version);
  }
  const std::string id = random_id("rvk");
  const std::string_view source = source_to_record(inquiry, steps);
  services.store.database().write([&](store::Transaction& transaction) {
    Remedies remedies(services, transaction, principal, id);
    for (std::size_t index = 0; index < steps.size(); ++index) {
      if (auto applied = remedies.apply(steps[index], clean_versions[index]); !applied) {
        throw Abandoned(applied.error());
      }
    }
    log_for_each_user(services, transaction, steps,
                      {.action = std::string(kRevoke),
                       .subject = id,
                       .outcome = "applied",
                       .changed_by = principal.label(),
                       .reason = std::string(reason)},
                      [&](const std::vector<const Step*>& own) {
                        json::Array items;
                        for (const Step* step : own) items.add(to_json(*step));
                        return json::Object().set("source", source).set("items", items);
                      });
  });
  return find_revocation(services, principal, id);
} catch (const Abandoned& abandoned) {
  return fail(abandoned.error);
}

Result<Revocation> undo(const Services& services, const access::Principal& principal,
                        std::string_view id, std::string_view reason) {
  if (auto checked = access::check_reason(reason); !checked) return fail(checked.error());
  const auto undone =
      services.store.database().write([&](store::Transaction& transaction) -> Result<> {
        const auto revocation = read_revocation(services, transaction, bound_user(principal), id);
        if (!revocation) return fail(no_such_revocation(id));
        if (auto allowed = check_may_undo(principal, *revocation); !allowed) return allowed;
        if (auto last = check_is_last(services, transaction, *revocation); !last) return last;

        Remedies remedies(services, transaction, principal, revocation->id);
        std::set<const Step*> kept;
        for (const Step& step : revocation->steps) {
          if (!remedies.undo(step)) kept.insert(&step);
        }
        log_for_each_user(services, transaction, revocation->steps,
                          {.action = std::string(kUndo),
                           .subject = revocation->id,
                           .outcome = "undone",
                           .changed_by = principal.label(),
                           .reason = std::string(reason)},
                          [&](const std::vector<const Step*>& own) {
                            json::Array ids;
                            for (const Step* step : own) {
                              if (kept.contains(step)) ids.add(step->id);
                            }
                            return json::Object().set("kept", ids);
                          });
        return {};
      });
  if (!undone) return fail(undone.error());
  return find_revocation(services, principal, id);
}

Result<Revocation> find_revocation(const Services& services, const access::Principal& principal,
                                   std::string_view id) {
  auto found = services.store.database().read([&](store::Reader& reader) {
    return read_revocation(services, reader, bound_user(principal), id);
  });
  if (!found) return fail(no_such_revocation(id));
  return std::move(*found);
}

std::vector<Revocation> list_revocations(const Services& services,
                                         const std::optional<UserName>& user,
                                         std::optional<std::int64_t> before, std::size_t limit) {
  return services.store.database().read([&](store::Reader& reader) {
    return read_revocations(services, reader, user, before, limit);
  });
}

}  // namespace seamline::incident
