#include "access/sign_in.h"

#include <fmt/core.h>

#include <algorithm>

#include "access/sign_in_queries.h"
#include "base/fields.h"

namespace seamline::access {
namespace {

constexpr std::size_t kCodeBytes = 16;
constexpr std::string_view kUse = "sign_in.use";

std::string place_of(const queries::LinkRow& row) {
  return pack("sign_in_links", row.hash, row.id, row.expires_at);
}

std::string hash_of_code(const store::Store& store, std::string_view code) {
  return store.keys().lookup_hash(pack("sign-in", code));
}

Result<> check_holder(const Principal& holder) {
  const auto refuse = [&](std::string_view why) {
    return fail(ErrorKind::invalid, fmt::format("the role {} {}", name_of(holder.role), why));
  };
  if (!holder.can_approve() && holder.role != Role::operator_) {
    return refuse("can't sign in to the panel; use user, reviewer, operator or admin");
  }
  if (holder.role == Role::user && holder.user.empty()) return refuse("needs a user's name");
  if (!holder.user.empty() && (holder.role == Role::admin || holder.role == Role::operator_)) {
    return refuse("covers every user, so its link cannot name one");
  }
  if (holder.name.empty()) return {};
  if (holder.role == Role::user) return refuse("goes by the user's name, and takes no other");
  return check_name("the name", holder.name);
}

// A row that was put back after its use has a good anchor too.
bool was_used(const audit::Log& log, store::Reader& reader, const std::string& id) {
  return std::ranges::any_of(log.list(reader, {.subject = id}),
                             [](const auto& record) { return record.entry.action == kUse; });
}

}  // namespace

std::string SignInLink::url(std::string_view panel_url) const {
  return fmt::format("{}/#/sign-in/{}", panel_url, code);
}

Result<SignInLink> SignIn::create_link(Role role, const UserName& user, const Principal& by,
                                       const std::string& name) {
  if (auto checked = check_holder({.role = role, .user = user, .name = name}); !checked)
    return fail(checked.error());
  SignInLink link{to_hex(random_bytes(kCodeBytes)), store_.now() + kLinkLifetime};
  store_.database().write([&](store::Transaction& transaction) {
    queries::LinkRow row{hash_of_code(store_, link.code), random_id("lnk"),
                         store_.codec().owner_of(user), link.expires_at};
    row.sealed = store_.codec().seal(row.owner, place_of(row), pack(role, user, name));
    queries::delete_expired_links(transaction, store_.now());
    queries::save(transaction, row);
    log_.append(transaction, {.user = user,
                              .action = "sign_in.link",
                              .subject = row.id,
                              .outcome = "applied",
                              .changed_by = by.label(),
                              .details = json::Object().set("role", role)});
  });
  return link;
}

Result<IssuedToken> SignIn::redeem(std::string_view code) {
  const auto refusal =
      fail(ErrorKind::unauthenticated,
           "this sign-in link is unknown, has expired or was used; ask for a new one, or run "
           "`seamline open`",
           "invalid_link");
  // Read first, so that a stranger's guesses never take the writer's turn.
  const auto row = store_.database().read([&](store::Reader& reader) {
    auto found = queries::link_by_hash(reader, hash_of_code(store_, code));
    if (found && was_used(log_, reader, found->id)) found.reset();
    return found;
  });
  if (!row || row->expires_at <= store_.now()) return refusal;
  const auto bytes =
      store_.codec().open(row->owner, place_of(*row), row->sealed.body, row->sealed.anchor);
  if (!bytes) return refusal;
  Principal holder{.token = TokenId(row->id)};
  FieldReader fields(*bytes);
  fields.read(holder.role, holder.user);
  if (!fields.done()) fields.read(holder.name);

  const bool is_first = store_.database().write([&](store::Transaction& transaction) {
    if (!queries::delete_link(transaction, row->hash)) return false;
    log_.append(transaction, {.user = holder.user,
                              .action = std::string(kUse),
                              .subject = row->id,
                              .outcome = "applied",
                              .changed_by = holder.label()});
    return true;
  });
  if (!is_first) return refusal;
  return tokens_.create({.role = holder.role,
                         .user = holder.user,
                         .label = std::string(kSessionLabel),
                         .lifetime = kSessionLifetime,
                         .name = holder.name},
                        holder);
}

}  // namespace seamline::access
