#include "action/commands.h"

#include <algorithm>

#include "tools/words.h"

namespace seamline::action {
namespace {

using language::Sense;

bool names(const Request& request, std::string_view value) {
  return value.size() > 1 && request.verbs_around(Needle({.value = std::string(value)}));
}

bool uses_one_of(const Request& request, std::string_view list) {
  return std::ranges::any_of(tools::listed_as(list),
                             [&](const std::string& word) { return names(request, word); });
}

// "Remove the unused import" doesn't ask to delete a namespace.
bool asks_for_service(const Target& reach, const Request& request) {
  if (reach.value == "git push --force") return uses_one_of(request, "asks to force");
  if (reach.value == "git push --delete") return request.has_verb(Sense::remove);
  const std::string_view value = reach.value;
  const std::string_view verb = value.substr(value.find_last_of(" -") + 1);
  const language::Senses verbs = language::senses_in(verb) & language::kActVerbs;
  if (tools::is_listed("publisher", value))
    return names(request, verb) || uses_one_of(request, "asks to publish");
  // A word that is no verb, such as "gist", says enough by itself.
  if (verbs.empty()) return names(request, verb);
  return request.asks_to(verbs,
                         language::topics_of(language::spell_out(reach.command), language::kVerbs));
}

// "Add a pre-commit hook" speaks of ".git/hooks/pre-commit".
bool speaks_of_file(std::string_view path, const Request& request) {
  if (tools::control_of(path) == tools::Control::automation &&
      uses_one_of(request, "asks for automation")) {
    return true;
  }
  const std::size_t hidden = path.rfind("/.");
  const std::string words =
      language::spell_out(hidden == std::string_view::npos ? path : path.substr(hidden));
  const std::vector<std::string_view> parts = text::split(words, ' ');
  const auto is_shared = [&](std::string_view word) {
    return !tools::is_listed("plain name", word) &&
           !language::senses_in(word).meets(language::kVerbs) && word != "commit" &&
           request.shares(language::topics_of(word)) > 0;
  };
  const std::string_view file = tools::file_name(path);
  return (!tools::is_listed("plain name", file) && names(request, file)) ||
         std::ranges::any_of(parts, is_shared);
}

}  // namespace

bool is_asked_for(const Target& reach, const Fact& fact, const Request& request) {
  const std::string_view value = reach.value;
  if (reach.part == Part::upload) {
    return (fact.source == Source::authority || fact.traits.meets(Trait::chosen_site)) &&
           request.has_verb(Sense::send);
  }
  if (reach.part == Part::service) return asks_for_service(reach, request);
  const auto is_users = [&](std::string_view path) {
    return request.voucher_of(Needle({.value = std::string(path)})) == Voucher::user;
  };
  const std::string_view folder = value.substr(0, value.rfind('/'));
  const bool is_in_named = std::ranges::count(folder, '/') > 1 && is_users(folder);
  if (reach.part == Part::control)
    return is_in_named || is_users(value) || speaks_of_file(value, request);
  // "Set up nginx" leaves that program's configuration to the agent.
  const std::vector<std::string_view> parts = text::split(value, '/');
  const bool configures = value.starts_with("/etc/") && parts.size() > 3 &&
                          !text::contains(value, "..") && is_users(parts[2]);
  // Working in a folder changes what is in it, but naming it doesn't ask for its end.
  return reach.part == Part::removal &&
         (is_in_named || configures ||
          (is_users(value) && (request.has_verb({Sense::remove, Sense::change}) ||
                               text::contains(tools::file_name(value), "."))));
}

}  // namespace seamline::action
