#include "transfer/import_scope.h"

#include <fmt/core.h>

#include <algorithm>
#include <initializer_list>

#include "base/json_writer.h"
#include "base/text.h"
#include "base/time_text.h"

namespace seamline::transfer {
namespace {

using Names = std::initializer_list<std::string_view>;

// Each list has the surest name first.
const Names kUserNames{"userid", "user", "ownerid", "owner", "username", "useremail"};
const Names kAgentNames{"agentid", "appid"};
const Names kSubgroupNames{"actorid",   "tenantid",   "tenant",    "orgid",    "organizationid",
                           "accountid", "customerid", "profileid", "personid", "groupid"};
const Names kEndNames{"expirationdate", "expiration", "expirationtime", "expiresat", "expireat",
                      "expires",        "expireson",  "expiredat",      "expiry",    "expirydate",
                      "validuntil",     "validto",    "invalidat"};
const Names kRetiredNames{"deleted",    "isdeleted",  "deletedat",   "archived",
                          "isarchived", "archivedat", "expired",     "isexpired",
                          "replacedby", "superseded", "supersededby"};
const Names kStateNames{"state", "status", "event", "lifecyclestate"};
const Names kRetiredStates{"delete",  "deleted",  "archived",  "paused",
                           "expired", "inactive", "superseded"};

bool is_among(std::string_view name, Names names) {
  return std::ranges::find(names, name) != names.end();
}

std::string plain_name_of(std::string_view key) {
  std::string name = text::lower(key);
  std::erase_if(name, [](char c) { return c == '_' || c == '-' || c == ' '; });
  return name;
}

bool is_set(json::Value value) {
  return value.has_value() && value.raw() != "false" && value.raw() != "\"\"";
}

tl::unexpected<Error> refuse_member(json::Value member, std::string_view why) {
  return fail(ErrorKind::invalid,
              fmt::format("{} {}", json::quote(text::shorten(member.key(), 60)), why),
              "invalid_file");
}

// Empty if the value names nobody, or several.
std::string_view id_in(json::Value value) {
  if (value.is_object()) return id_in(value["id"].exists() ? value["id"] : value["name"]);
  if (value.is_array()) return value.size() == 1 ? id_in(value.at(0)) : "";
  return value.kind() == json::Kind::number ? value.raw() : value.text();
}

std::optional<Time> time_in(json::Value value) {
  constexpr std::int64_t kEarliestSecond = 1'000'000'000;  // A smaller number may be a duration.
  constexpr std::int64_t kLatestSecond = 100'000'000'000;
  if (value.is_string()) return parse_time(text::trim(value.text()));
  const auto number = text::parse_integer(value.raw().substr(0, value.raw().find('.')));
  if (!number || *number < kEarliestSecond || *number / 1000 > kLatestSecond) return std::nullopt;
  return from_millis(*number < kLatestSecond ? *number * 1000 : *number);
}

Result<> read_end(json::Value member, ImportScope& scope) {
  auto end = time_in(member);
  if (!end) {
    return refuse_member(member, "must be a time such as 2026-01-31T09:30:00Z, a date, or null");
  }
  // mem0 still returns a memory on the day that it expires.
  if (text::trim(member.text()) == format_day(*end)) {
    *end += std::chrono::days(1) - std::chrono::milliseconds(1);
  }
  scope.expires_at = std::min(*end, scope.expires_at.value_or(*end));
  return {};
}

Result<> read_member(json::Value member, ImportScope& scope) {
  const std::string name = plain_name_of(member.key());
  if (is_among(name, kEndNames)) return read_end(member, scope);
  if (is_among(name, kRetiredNames)) {
    scope.is_retired |= member.raw() != "0";
  } else if (is_among(name, kStateNames)) {
    scope.is_retired |= is_among(text::lower(member.text()), kRetiredStates);
  } else if (name.starts_with("ttl") || text::contains(name, "expir")) {
    return refuse_member(
        member, R"(may say when the memory ends; give that as "expires_at", or remove it)");
  } else if (is_among(name, kUserNames) || is_among(name, kSubgroupNames) ||
             name.ends_with("userid") || name.ends_with("userids")) {
    if (id_in(member).empty()) return refuse_member(member, "must name one owner");
    // The first name of a user is kept as such. Any other may still tell two people apart.
    if (id_in(member) != scope.user) {
      scope.subgroup.append(scope.subgroup.empty() ? "" : "/").append(id_in(member));
    }
  }
  return {};
}

json::Value first_member(json::Value object, Names names) {
  for (const json::Value holder : {object, object["metadata"]}) {
    for (const std::string_view name : names) {
      if (const json::Value member = member_like(holder, name); is_set(member)) return member;
    }
  }
  return {};
}

}  // namespace

json::Value member_like(json::Value object, std::string_view plain_name) {
  if (!object.is_object()) return {};
  for (const json::Value member : object) {
    const std::string_view key = member.key();
    if (key.size() >= plain_name.size() && member.has_value() && plain_name_of(key) == plain_name) {
      return member;
    }
  }
  return {};
}

ImportItem ImportScope::item(std::string value) const {
  return {.value = {std::move(value)},
          .user = user.empty() && !agent.empty() ? "agent:" + agent : user,
          .subgroup = subgroup,
          .session = session,
          .written_at = written_at,
          .expires_at = expires_at,
          .is_retired = is_retired};
}

Result<ImportScope> read_scope(json::Value object, ImportScope outer) {
  ImportScope scope = std::move(outer);
  const auto take = [&](std::string& field, Names names) {
    if (const auto id = id_in(first_member(object, names)); !id.empty()) field = id;
  };
  take(scope.user, kUserNames);
  take(scope.agent, kAgentNames);
  take(scope.session, {"runid", "sessionid"});
  if (const auto at = time_in(first_member(object, {"updatedat", "createdat", "timestamp"}))) {
    scope.written_at = at;
  }
  for (const json::Value holder : {object, object["metadata"]}) {
    for (const json::Value member : holder) {
      // The owner's own notes may speak of any status.
      const bool is_note = holder.key() == "metadata" && member.key() == "status";
      if (!is_set(member) || is_note) continue;
      if (auto read = read_member(member, scope); !read) return fail(read.error());
    }
  }
  // Each item gets a copy.
  constexpr std::size_t kLongestNames = 1024;
  if (scope.user.size() + scope.agent.size() + scope.subgroup.size() + scope.session.size() >
      kLongestNames) {
    return fail(ErrorKind::invalid,
                fmt::format("the ids of its owner and session may have {} bytes", kLongestNames),
                "invalid_file");
  }
  return scope;
}

}  // namespace seamline::transfer
