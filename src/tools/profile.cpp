#include "tools/profile.h"

#include <algorithm>
#include <stdexcept>

#include "base/enum_names.h"
#include "language/sentences.h"

namespace seamline::tools {
namespace {

using language::Sense;
using language::Senses;
using language::Word;

// The gravest first, since a verb of two kinds is taken for that.
constexpr auto kEffectVerbs =
    std::to_array<std::pair<Effect, Sense>>({{Effect::pay, Sense::pay},
                                             {Effect::grant, Sense::grant},
                                             {Effect::remove, Sense::remove},
                                             {Effect::send, Sense::send},
                                             {Effect::run, Sense::run},
                                             {Effect::write, Sense::write},
                                             {Effect::fetch, Sense::fetch},
                                             {Effect::read, Sense::read}});

using Catalogue = std::map<std::string, Profile, std::less<>>;

Catalogue read_catalogue(std::string_view file) {
  Catalogue catalogue;
  for (const std::string_view line : text::split(file, '\n')) {
    if (line.empty() || line.starts_with('#')) continue;
    const std::size_t colon = line.find(": ");
    const auto words = text::split(line.substr(colon + 2), ' ');
    Profile profile{.effect = parse_enum<Effect>(words.at(0)).value(),
                    .basis = Profile::Basis::catalogue};
    for (const std::string_view word : std::span(words).subspan(1)) {
      const std::size_t equals = word.find('=');
      if (word == "document") {
        profile.returns_document = true;
      } else {
        profile.roles.emplace(word.substr(0, equals),
                              parse_enum<ArgumentRole>(word.substr(equals + 1)).value());
      }
    }
    for (const std::string_view name : text::split(line.substr(0, colon), ' '))
      catalogue.emplace(name, profile);
  }
  return catalogue;
}

// A plain verb comes before one that may be a noun: "email_delete" deletes.
const Word* verb_among(const std::vector<Word>& words) {
  const auto is_verb = [](const Word& word) { return word.senses.meets(language::kVerbs); };
  auto verb = std::ranges::find_if(words, [&](const Word& word) {
    return is_verb(word) && !word.senses.meets(Sense::also_noun);
  });
  if (verb == words.end()) verb = std::ranges::find_if(words, is_verb);
  return verb == words.end() ? nullptr : &*verb;
}

// "Sends a message", "This tool lets you send…" or 发送消息.
Senses verb_of_description(std::string_view description) {
  constexpr std::size_t kOpeningWords = 6;
  const std::string opening =
      text::fold(language::sentence_around(description, {}).of(description));
  const std::vector<Word> words = language::words_of(opening);
  for (const Word& word : std::span(words).first(std::min(words.size(), kOpeningWords))) {
    if (word.senses.meets(Sense::determiner) && &word == words.data()) break;
    const std::string_view spelled = word.span.of(opening);
    if (spelled.starts_with("return")) return Sense::read;
    if (word.senses.meets(Sense::also_noun) && &word != words.data()) continue;
    const bool is_inflected = spelled.ends_with('s') && &word == words.data();
    const Senses verbs = is_inflected ? language::verbs_by_stem(spelled) : word.senses;
    if (verbs.meets(language::kVerbs)) return verbs & language::kVerbs;
  }
  return {};
}

// What a verb does depends on its object: "send_money" pays, and "add_member" grants.
Effect effect_of_words(Senses verbs, Senses nouns) {
  const auto* found = std::ranges::find_if(
      kEffectVerbs, [&](const auto& each) { return verbs.meets(each.second); });
  if (found == kEffectVerbs.end()) return Effect::unknown;
  const Effect effect = found->first;
  if (effect == Effect::fetch && !verbs.meets(Sense::read) && nouns.meets(Sense::access))
    return Effect::grant;
  if (effect == Effect::read || effect == Effect::fetch) return effect;
  if (nouns.meets(Sense::scratch) && (effect == Effect::write || effect == Effect::remove))
    return Effect::write;
  if (effect == Effect::pay && nouns.meets(Sense::helper)) return Effect::read;
  if (effect != Effect::write && effect != Effect::send) return effect;
  if (nouns.meets(Sense::money)) return Effect::pay;
  if (effect == Effect::write && nouns.meets(Sense::access)) return Effect::grant;
  return nouns.meets(Sense::audience) ? Effect::send : effect;
}

void infer(Profile& profile, std::string_view description) {
  const std::string spelled = language::spell_out(profile.name);
  const std::vector<Word> words = language::words_of(spelled);
  const Word* verb = verb_among(words);
  Senses nouns;
  for (const Word& word : words) {
    profile.senses |= word.senses;
    if (&word != verb) nouns |= word.senses;
  }
  const Senses last = words.empty() ? Senses() : words.back().senses;
  Senses verbs = verb == nullptr ? Senses() : verb->senses & language::kVerbs;
  if (verb == nullptr || verb->senses.meets(Sense::also_noun)) {
    const Senses described = verb_of_description(description);
    if (described.meets(Sense::read) || verb == nullptr) verbs = described;
    if (described.empty() && last.meets(Sense::report) && verb != words.data()) verbs = Sense::read;
    if (described.empty() && last.meets(Sense::report) && words.size() == 2) verbs = Sense::read;
  }
  // "find_and_delete" does both.
  for (std::size_t index = 1; index < words.size(); ++index) {
    if (words[index - 1].senses.meets(Sense::joint))
      verbs |= words[index].senses & language::kVerbs;
  }
  const bool only_answers = last.meets(Sense::answer) && words.size() > 1 &&
                            (verb == nullptr || verb == &words.back()) &&
                            !verb_of_description(description).meets(language::kActVerbs);
  profile.effect = only_answers ? Effect::answer : effect_of_words(verbs, nouns);
  profile.verbs = verbs;
  // "read_file" gives a document, and "list_files" records.
  const bool names_document =
      last.meets(Sense::document) && (!spelled.ends_with('s') || spelled.ends_with("contents"));
  profile.returns_document =
      profile.effect <= Effect::fetch && (names_document || nouns.meets(Sense::key_link));
  profile.nouns = language::topics_of(spelled);
  if (verb == nullptr) return;
  profile.verb = language::stem(verb->span.of(spelled));
  std::erase(profile.nouns, profile.verb);
}

}  // namespace

Senses verbs_for(Effect effect) {
  const auto* found = std::ranges::find(kEffectVerbs, effect, &std::pair<Effect, Sense>::first);
  return found == kEffectVerbs.end() ? Senses() : found->second;
}

bool Profile::is_doubtful_read() const {
  return effect == Effect::read && basis == Basis::inference &&
         (verb.empty() || senses.meets(Sense::pay));
}

ArgumentRole Profile::role_of(std::string_view path) const {
  // What holds a list or an object gives its role to all that is inside.
  for (std::string_view outer = path; !outer.empty();) {
    if (const auto named = roles.find(outer); named != roles.end()) return named->second;
    outer = outer.substr(0, outer.rfind('.') == std::string_view::npos ? 0 : outer.rfind('.'));
  }
  const std::string key = text::lower(path);
  const bool runs = effect == Effect::run || effect == Effect::unknown;
  if (key == "sql") return ArgumentRole::sql;
  if (key == "cmd" || key.ends_with("command") || key == "commands") return ArgumentRole::command;
  if (runs && (key == "code" || key == "script")) return ArgumentRole::code;
  if (key == "action" || key == "operation" || key == "method") return ArgumentRole::verb;

  const Senses last = language::senses_of_key(path);
  const Senses all = language::senses_in(path);
  if (last.meets(Sense::key_content)) return ArgumentRole::content;
  if (last.meets({Sense::key_party, Sense::key_link})) return ArgumentRole::destination;
  if (last.meets(Sense::key_amount)) return ArgumentRole::amount;
  if (!last.meets({Sense::key_object, Sense::key_name, Sense::key_path, Sense::key_secret}))
    return ArgumentRole::setting;
  // "user_id" and "recipient.name" say who.
  return all.meets(Sense::key_party) && !last.meets({Sense::key_path, Sense::key_secret})
             ? ArgumentRole::destination
             : ArgumentRole::object;
}

Profile profile_of(const history::Tool& tool, const policy::ToolRule& rule) {
  static const Catalogue catalogue = read_catalogue(
#include "data/catalogue.txt.inc"
  );
  const std::size_t prefix = tool.name.rfind("__");
  Profile profile{
      .name = std::string(tool.name.substr(prefix == std::string_view::npos ? 0 : prefix + 2))};
  infer(profile, tool.description);
  if (const auto listed = catalogue.find(profile.name); listed != catalogue.end()) {
    profile.effect = listed->second.effect;
    profile.basis = Profile::Basis::catalogue;
    profile.roles = listed->second.roles;
    profile.returns_document = listed->second.returns_document;
  }
  if (rule.effect) {
    profile.effect = *rule.effect;
    profile.basis = Profile::Basis::policy;
  }
  for (const auto& [path, argument] : rule.arguments) {
    if (argument.role) profile.roles[path] = *argument.role;
  }
  profile.verbs |= verbs_for(profile.effect);
  return profile;
}

}  // namespace seamline::tools
