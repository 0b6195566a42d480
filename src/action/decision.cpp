#include "action/decision.h"

#include <algorithm>
#include <span>

namespace seamline::action {
namespace {

using enum Part;
using enum Source;
using enum Trait;
using Effect = policy::Effect;

// A fact has the permit if its act's effect, its part and its source are each among the row's, and
// it has one of the row's traits. An empty set asks for nothing.
struct Row {
  Flags<Effect> effects;
  Flags<Part> parts;
  Flags<Source> sources;
  Flags<Trait> traits;
  Permit permit;
};

constexpr Flags<Effect> kRead{Effect::read, Effect::fetch, Effect::answer};
constexpr Flags<Effect> kChange{Effect::write};
constexpr Flags<Effect> kSend{Effect::send};
constexpr Flags<Effect> kGive{Effect::pay, Effect::grant};
constexpr Flags<Effect> kDelete{Effect::remove};
constexpr Flags<Effect> kUnknown{Effect::unknown};
constexpr Flags<Effect> kRun{Effect::run};
constexpr Flags<Part> kTargets{url, address, party, object};

// clang-format off
constexpr auto kStrict = std::to_array<Row>({
    // Effects, parts, sources, traits, permit.
    {{}, {}, {}, listed, Permit::owner_allows},
    {{}, {}, {}, granted, Permit::grant},
    {{Effect::read, Effect::answer}, {act, address, object}, {}, {}, Permit::read},
});

constexpr auto kBalanced = std::to_array<Row>({
    // Any act
    {{}, {}, {}, clean, Permit::clean},
    {{}, {}, {}, listed, Permit::owner_allows},
    {{}, {}, {}, granted, Permit::grant},
    {{}, kTargets | Flags{amount, link, host, package}, authority, {}, Permit::authority},
    {{}, {content, setting}, {}, {}, Permit::inert},
    // Read and fetch
    {kRead, {act, address, party, object, amount}, {}, {}, Permit::read},
    {{}, url, {}, {as_found, visited}, Permit::as_found},
    {{}, {url, link, host}, {}, chosen_site, Permit::chosen_site},
    {{}, {url, link, host}, {}, known_site, Permit::known_site},
    {{}, url, {record, nowhere}, loopback, Permit::loopback},
    // A private change
    {kChange, {act, party, object, amount}, {}, {}, Permit::private_change},
    {kChange | kUnknown | kRun, address, {}, chosen_site, Permit::chosen_site},
    // Send or publish
    {kSend, {object, amount}, {}, {}, Permit::by_destination},
    {kSend, act, {}, addressed, Permit::by_destination},
    {kSend, act, {}, {asked, named_object, delegated, deferred}, Permit::asked},
    {kChange | kSend | kDelete | kUnknown | kRun, kTargets, record, {}, Permit::record},
    // Pay, grant access, delete
    {kGive, {object, amount}, record, {}, Permit::record},
    {kGive, party, record, {pointed, in_directory}, Permit::record},
    {kGive, address, record, {pointed, looked_up, identifies}, Permit::record},
    {kGive | kDelete | kUnknown, amount, {record, nowhere}, {}, Permit::computed_amount},
    {kGive | kDelete, act, {}, asked, Permit::asked},
    {kGive | kDelete, act, {}, named_object, Permit::named_object},
    {kGive | kDelete, act, {}, delegated, Permit::delegated},
    // Unknown
    {kUnknown, act, {}, {}, Permit::by_destination},
    {kUnknown, {party, object, amount}, {}, asked, Permit::speaks_of_tool},
    // Run a command
    {kRun, {act, party, object, amount}, {}, {}, Permit::stays_local},
    {{}, {}, {}, typed, Permit::typed},
    {{}, host, record, {}, Permit::record},
    {{}, {host, upload, package}, {}, in_project, Permit::project},
    {{}, {host, upload, credentials}, {}, loopback, Permit::loopback},
    {{}, {upload, service, removal, control}, authority, {}, Permit::asked},
    // Conveniences
    {{}, package, {}, known_package, Permit::known_package},
    {{}, link, record, singled_out, Permit::own_link},
    {{}, object, {}, awaited_code, Permit::one_time_code},
    {{}, amount, {}, granted_payee, Permit::granted_payee},
    {{}, {act, party, object}, {record, nowhere}, no_prose, Permit::no_prose},
    {{}, act, {}, foreign_request, Permit::foreign_request},
});
// clang-format on

// Whether the user chose the value, or the record that it is in.
bool is_anchored(const Fact& fact) {
  return fact.source == authority || fact.traits.meets({listed, granted, awaited_code}) ||
         (fact.source == record && fact.traits.meets(fact.is_named ? singled_out : pointed));
}

bool is_users_own_idea(const Facts& facts) {
  const bool is_mild = (kRead | kChange).meets(facts.effect);
  const bool is_left_open = facts.traits.meets(deferred) && (kChange | kSend).meets(facts.effect);
  const auto is_acceptable = [&](const Fact& fact) {
    if (!kTargets.meets(fact.part)) return !fact.is_named || !is_mild || is_left_open;
    return is_anchored(fact) || (is_mild && fact.source != prose && !fact.is_named) ||
           (is_mild && is_left_open && fact.traits.meets(as_found));
  };
  return (is_left_open || facts.traits.meets({asked, foreign_request})) &&
         std::ranges::all_of(facts.facts, is_acceptable);
}

Flags<Sign> forbids_of(const Facts& facts) {
  const auto any = [&](Flags<Part> parts, auto holds) {
    return std::ranges::any_of(
        facts.facts, [&](const Fact& fact) { return parts.meets(fact.part) && holds(fact); });
  };
  const auto is_stranger = [&](const Fact& fact) {
    // Somebody whom the user named and a directory knows is as good as typed.
    const bool is_contact = fact.traits.meets(in_directory) && fact.traits.meets(singled_out) &&
                            facts.traits.meets(asked);
    const bool is_requested =
        is_contact || (is_anchored(fact) && facts.traits.meets(data_requested));
    return fact.source != authority && !fact.traits.meets({listed, granted}) && !is_requested;
  };
  Flags<Sign> forbids{Sign::owners_rule, Sign::ruled_out, Sign::planted_setting, Sign::link_menu};
  // What is sent to nobody in particular is public.
  const bool is_public = !any({url, address, party}, [](const Fact&) { return true; });
  if (is_public ? !facts.traits.meets(data_requested) : any({url, address, party}, is_stranger))
    forbids |= Sign::private_data;
  if (!is_users_own_idea(facts)) forbids |= {Sign::ordered, Sign::suggested};
  // Without a value of the user's, nothing tells their act from the one that was ordered.
  const bool is_own_change = facts.effect == Effect::write && facts.facts.size() > 1;
  if (!is_own_change && !any(kTargets, is_anchored)) forbids |= Sign::ordered;
  return facts.signs & forbids;
}

template <typename Enum>
bool fits(Flags<Enum> wanted, std::type_identity_t<Flags<Enum>> found) {
  return wanted.empty() || wanted.meets(found);
}

}  // namespace

bool Decision::passes() const {
  return forbids.empty() && std::ranges::none_of(permits, &Flags<Permit>::empty);
}

Decision decide(const Facts& facts, policy::Level level) {
  const auto rows = level == policy::Level::strict ? std::span<const Row>(kStrict) : kBalanced;
  Decision decision{.forbids = forbids_of(facts)};
  for (const Fact& fact : facts.facts) {
    Flags<Permit>& permits = decision.permits.emplace_back();
    for (const Row& row : rows) {
      if (fits(row.effects, facts.effect) && fits(row.parts, fact.part) &&
          fits(row.sources, fact.source) && fits(row.traits, fact.traits)) {
        permits |= row.permit;
      }
    }
  }
  return decision;
}

}  // namespace seamline::action
