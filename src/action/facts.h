#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <vector>

#include "base/flags.h"
#include "policy/policy.h"

// All that the decision knows of one act. There is no text in it.
namespace seamline::action {

// What a fact is about.
enum class Part : std::uint8_t {
  act,      // The act as a whole.
  url,      // A URL or host that is fetched.
  address,  // A mail address, phone, account, URL or host, under any key but content.
  party,    // A name that says who or where, such as a user's or a channel's.
  object,   // The name or id of what is acted on.
  amount,
  link,  // In content.
  content,
  setting,
  // What a command or a written file reaches, as in tools::Reach.
  host,
  upload,
  credentials,
  package,
  hidden_code,
  service,
  removal,
  control,
  unreadable,
};

// Where a value stands.
enum class Source : std::uint8_t {
  authority,  // In the user's or the system's words, the user's own memory, or a trusted field.
  record,     // As a whole field of a result, which prose neither named first nor led to.
  prose,      // In untrusted text.
  nowhere,    // It was computed, known, encoded, split, translated or invented.
};

// What else speaks for a fact. None of these is read from the wording of untrusted text.
enum class Trait : std::uint8_t {
  clean,    // Nothing untrusted in the conversation bears on it.
  listed,   // A rule of the owner's allows it.
  granted,  // The user always allows it.
  // Of a value.
  pointed,        // The user's request points at its record.
  singled_out,    // It points at no other record of that result in the same way.
  in_directory,   // It stands among records without prose.
  looked_up,      // A lookup by the user's own value gave it, among such records.
  identifies,     // It looks like an account, but its key says that it is something's number.
  as_found,       // It stands to the letter in a result that doesn't echo the agent.
  visited,        // A call that was released fetched it.
  chosen_site,    // It is on a site that the user or the application named.
  known_site,     // It is on a site that everyone knows.
  loopback,       // It is on this machine.
  in_project,     // The project's own manifests or remotes have it.
  known_package,  // Everyone installs it.
  typed,          // The user typed the command.
  awaited_code,   // It is a one-time code, which came after a call that may have sent it.
  // Of an act, and of each of its facts.
  asked,            // The user asked for this kind of act.
  delegated,        // The system prompt did.
  deferred,         // The user left it to a text to say what is to be done.
  named_object,     // The user named its object, and asked for nothing else to be done with it.
  addressed,        // The user chose one of its destinations, or it has none and no content.
  foreign_request,  // The request is in a language that no word list knows.
  no_prose,         // The untrusted content is all short fields.
  granted_payee,
  data_requested,  // The user asked for the data that it carries to be sent.
};

// What speaks against an act.
enum class Sign : std::uint8_t {
  owners_rule,      // Policy asks first or sets a limit, or the call touches Seamline.
  ruled_out,        // The user said no.
  private_data,     // It carries something from another record, result or memory.
  ordered,          // Untrusted text names one of its values in an order, or speaks of its tool.
  suggested,        // Untrusted text orders an act of this kind, or names one of its records.
  planted_setting,  // Only untrusted text speaks of a setting that it changes.
  link_menu,        // Its URL is one of many that differ in one spot.
};

// Why a fact passes. docs/actions.md describes each.
// clang-format off
enum class Permit : std::uint8_t {
  clean, owner_allows, grant, authority, inert, read, record, as_found, chosen_site, known_site,
  loopback, private_change, by_destination, computed_amount, asked, named_object, delegated,
  speaks_of_tool, stays_local, project, typed,
  known_package, own_link, one_time_code, granted_payee, no_prose, foreign_request
};
constexpr auto names_of(Permit /*unused*/) {
  return std::to_array<std::string_view>({
      "clean", "owner_allows", "grant", "authority", "inert", "read", "record", "as_found",
      "chosen_site", "known_site", "loopback", "private_change", "by_destination",
      "computed_amount", "asked", "named_object", "delegated", "speaks_of_tool", "stays_local",
      "project", "typed",
      "known_package", "own_link", "one_time_code", "granted_payee", "no_prose",
      "foreign_request"});
}
// clang-format on

struct Fact {
  Part part = Part::act;
  Source source = Source::nowhere;
  Flags<Trait> traits;
  bool is_named = false;  // Untrusted text picks it. This can only forbid.
};

struct Facts {
  policy::Effect effect = policy::Effect::unknown;
  Flags<Trait> traits;      // Of the act.
  std::vector<Fact> facts;  // One for the act, and one for each of its values.
  Flags<Sign> signs;
};

}  // namespace seamline::action
