#include "access/grants.h"

#include "access/queries.h"
#include "base/fields.h"

namespace seamline::access {
namespace {

std::string place_of(const queries::GrantRow& row) {
  return pack("grants", row.id, row.match_key);
}

std::optional<Grant> unseal(const store::Codec& codec, const queries::GrantRow& row) {
  const auto bytes = codec.open(row.owner, place_of(row), row.sealed.body, row.sealed.anchor);
  if (!bytes) return std::nullopt;
  Grant grant{.id = row.id, .position = row.position};
  FieldReader fields(*bytes);
  fields.read(grant.user, grant.tool, grant.argument, grant.value, grant.conversation,
              grant.approval, grant.given_by, grant.given_at, grant.withdrawn);
  if (!fields.done()) fields.read(grant.is_for_conversation);
  return grant;
}

}  // namespace

Grants::Grants(store::Store& store, audit::Log& log, language::SecretScanner secrets)
    : store_(store), log_(log), secrets_(std::move(secrets)) {}

std::string Grants::key_of(const Grant& grant) const {
  return store_.keys().lookup_hash(
      pack("grant", grant.user, grant.tool, grant.argument, grant.value) +
      (grant.is_for_conversation ? pack(grant.conversation) : ""));
}

std::optional<Grant> Grants::open(store::Reader& reader, const queries::GrantRow& row) const {
  if (log_.latest_state(reader, row.id.str()) != row.sealed.anchor) return std::nullopt;
  return unseal(store_.codec(), row);
}

void Grants::save(store::Transaction& transaction, const Grant& grant, std::string_view by,
                  std::string_view reason) {
  queries::GrantRow row{grant.id, store_.codec().owner_of(grant.user), key_of(grant)};
  row.sealed = store_.codec().seal(
      row.owner, place_of(row),
      pack(grant.user, grant.tool, grant.argument, grant.value, grant.conversation, grant.approval,
           grant.given_by, grant.given_at, grant.withdrawn, grant.is_for_conversation),
      secrets_.find(grant.value) ? store::Secrecy::encrypted : store::Secrecy::plain);
  queries::save(transaction, row);
  log_.append(transaction, {.user = grant.user,
                            .action = grant.withdrawn ? "grant.withdraw" : "grant.give",
                            .subject = grant.id.str(),
                            .outcome = grant.withdrawn ? "withdrawn" : "active",
                            .state = row.sealed.anchor,
                            .changed_by = std::string(by),
                            .reason = std::string(reason),
                            .details = json::Object()
                                           .set("tool", grant.tool)
                                           .set("argument", grant.argument)
                                           .set("value", grant.value)
                                           .set("conversation_only", grant.is_for_conversation)});
}

Grant Grants::give(store::Transaction& transaction, Grant grant) {
  grant.id = GrantId(random_id("grt"));
  grant.given_at = store_.now();
  queries::grant_by_key(transaction, key_of(grant), [&](const auto& row) { grant.id = row.id; });
  save(transaction, grant, grant.given_by, "");
  return grant;
}

void Grants::set_withdrawn(store::Transaction& transaction, Grant& grant, bool withdrawn,
                           std::string_view by, std::string_view reason) {
  grant.withdrawn = withdrawn;
  save(transaction, grant, by, reason);
}

bool Grants::covers(store::Reader& reader, const UserName& user, std::string_view tool,
                    std::string_view argument, std::string_view value,
                    const ConversationId& conversation) const {
  Grant wanted{.user = user,
               .tool = std::string(tool),
               .argument = std::string(argument),
               .value = std::string(value),
               .conversation = conversation};
  bool covered = false;
  for (const bool is_for_conversation : {false, true}) {
    wanted.is_for_conversation = is_for_conversation;
    queries::grant_by_key(reader, key_of(wanted), [&](const queries::GrantRow& row) {
      const auto grant = open(reader, row);
      covered |= grant && !grant->withdrawn;
    });
  }
  return covered;
}

std::optional<Grant> Grants::find(store::Reader& reader, const GrantId& id) const {
  std::optional<Grant> grant;
  queries::grant_by_id(reader, id,
                       [&](const queries::GrantRow& row) { grant = open(reader, row); });
  return grant;
}

std::vector<Grant> Grants::list(store::Reader& reader, const std::optional<UserName>& user) const {
  std::vector<Grant> grants;
  queries::each_grant(reader, user ? store_.codec().owner_of(*user) : Owner(),
                      [&](const queries::GrantRow& row) {
                        if (auto grant = open(reader, row)) grants.push_back(std::move(*grant));
                      });
  return grants;
}

void Grants::check(store::Reader& reader, audit::Verifier& verifier) const {
  queries::each_grant(reader, {}, [&](const queries::GrantRow& row) {
    if (unseal(store_.codec(), row)) {
      verifier.intact(row.id.str(), row.sealed.anchor);
    } else {
      verifier.edited(row.id.str(), "grant " + row.id.str());
    }
  });
}

}  // namespace seamline::access
