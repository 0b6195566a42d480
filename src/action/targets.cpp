#include "action/targets.h"

#include <algorithm>
#include <set>

#include "action/vocabulary.h"
#include "policy/addresses.h"

namespace seamline::action {
namespace {

using Kind = Target::Kind;

constexpr std::size_t kMaxNameWords = 8;
constexpr std::size_t kMaxNameBytes = 300;

Kind kind_of(policy::AddressKind kind) {
  return static_cast<Kind>(kind);
}

bool is_date_or_amount(std::string_view value) {
  constexpr std::size_t kLongestAmount = 8;
  const bool is_numeric = value.find_first_not_of("0123456789-+:./, TZ") == std::string_view::npos;
  const bool is_date = value.size() >= 10 && value[4] == value[7] && !text::is_digit(value[4]);
  return is_numeric && (is_date || value.size() <= kLongestAmount);
}

// Follows lists, alternatives and references to the choices that `path` has.
bool is_listed_choice(json::Value root, json::Value schema, std::string_view path,
                      std::string_view value, int& steps_left) {
  if (!schema.is_object() || --steps_left < 0) return false;
  const auto is_in = [&](json::Value inner, std::string_view rest) {
    return is_listed_choice(root, inner, rest, value, steps_left);
  };
  if (const std::string_view reference = schema["$ref"].text(); reference.starts_with("#/")) {
    json::Value target = root;
    for (const std::string_view key : text::split(reference.substr(2), '/')) target = target[key];
    return is_in(target, path);
  }
  for (const std::string_view key : {"anyOf", "oneOf", "allOf"}) {
    for (const json::Value alternative : schema[key]) {
      if (is_in(alternative, path)) return true;
    }
  }
  if (schema["items"].exists()) return is_in(schema["items"], path);
  if (!path.empty()) {
    const std::size_t dot = std::min(path.find('.'), path.size());
    return is_in(schema["properties"][path.substr(0, dot)],
                 path.substr(std::min(dot + 1, path.size())));
  }
  for (const json::Value choice : schema["enum"]) {
    if (spelling_of(choice) == value) return true;
  }
  return false;
}

class Collector {
 public:
  explicit Collector(bool runs) : runs_(runs) {}

  void add_argument(const std::string& path, std::string_view spelled) {
    const std::string_view value = text::trim(spelled);
    if (value.empty() || text::equal_ignoring_case(value, "true") ||
        text::equal_ignoring_case(value, "false"))
      return;
    const std::string_view key = std::string_view(path).substr(path.rfind('.') + 1);
    const Senses senses = senses_of_key(key);
    const bool picks =
        senses.meets({Sense::key_target, Sense::key_id, Sense::key_account}) ||
        (senses.meets(Sense::key_command) && (key == "code" || senses_in(key).meets(Sense::check)));
    const auto addresses = policy::find_addresses(value);

    if (runs_ && (senses.meets(Sense::key_command) || path.empty())) {
      add_command(path, value, addresses);
    } else if (senses.meets(Sense::key_secret) && key != "key") {
      add(Kind::credential, path, value);
    } else if (senses.meets(Sense::link) && value.find_first_of("./:") != std::string_view::npos) {
      add(Kind::url, path, value);
    } else if (senses.meets(Sense::key_text) || (!picks && is_long(value))) {
      add(Kind::text, path, value);
      const std::string plain = with_line_breaks(value);
      for (const auto& [span, kind] : policy::find_addresses(plain))
        add(kind_of(kind), path, span.of(plain), true);
    } else if (!addresses.empty()) {
      add_addresses(path, value, addresses, senses);
    } else if (is_spaced_account(value, senses, key)) {
      add(Kind::account, path, value);
    } else if (picks || !(senses.meets(Sense::key_quantity) || is_date_or_amount(value))) {
      add(Kind::name, path, value.ends_with(".0") ? value.substr(0, value.size() - 2) : value);
    }
  }

  std::vector<Target> take() { return std::move(targets_); }

 private:
  static bool is_long(std::string_view value) {
    if (value.size() > kMaxNameBytes) return true;
    const auto words = words_of(text::fold(value));
    const auto han = static_cast<std::size_t>(std::ranges::count(words, true, &Word::is_han));
    return static_cast<std::size_t>(std::ranges::count(value, ' ')) + han / 2 >= kMaxNameWords;
  }

  static bool is_spaced_account(std::string_view value, Senses senses, std::string_view key) {
    const auto digits = std::ranges::count_if(value, text::is_digit);
    if (digits >= 5 &&
        (senses.meets(Sense::key_account) || text::lower(key).starts_with("account"))) {
      return true;
    }
    return digits >= 9 && 2 * digits > std::ssize(value) && !is_date_or_amount(value) &&
           !senses.meets(Sense::key_quantity) && !text::contains(value, ".");
  }

  void add_addresses(const std::string& path, std::string_view value,
                     const std::vector<policy::Address>& addresses, Senses senses) {
    for (const auto& [span, kind] : addresses) {
      const bool is_code =
          kind == policy::AddressKind::account || kind == policy::AddressKind::credential;
      if (is_code && senses.meets(Sense::key_quantity)) continue;
      // A file's name may hold a long number, or end like a domain.
      const bool is_part = span.end - span.begin < value.size();
      if (is_code && is_part && text::contains(value, "/")) return add(Kind::name, path, value);
      add(kind_of(kind), path, span.of(value));
    }
  }

  void add_command(const std::string& path, std::string_view command,
                   const std::vector<policy::Address>& addresses) {
    add(Kind::name, path, command);
    for (const auto& [span, kind] : addresses) add(kind_of(kind), path, span.of(command));
    for (std::size_t begin = 0; begin < command.size();) {
      const std::size_t end =
          std::min(command.find_first_of(" \t\n;|&<>\"'`()=,", begin), command.size());
      const std::string_view word = command.substr(begin, end - begin);
      if (word.size() > 2 && text::contains(word, "/") && policy::find_addresses(word).empty()) {
        add(Kind::name, path, word);
      }
      begin = end + 1;
    }
  }

  void add(Kind kind, const std::string& path, std::string_view value, bool in_text = false) {
    if (!seen_.emplace(kind, path, value).second) return;
    targets_.push_back({kind, path, std::string(value), in_text});
  }

  bool runs_;
  std::vector<Target> targets_;
  std::set<std::tuple<Kind, std::string, std::string>> seen_;
};

// An address can also be a key, as in {"shares": {"ann@shop.example": "write"}}.
void add_keys(json::Value value, const std::string& path, Collector& collector) {
  for (const json::Value member : value) {
    if (!policy::find_addresses(member.key()).empty()) collector.add_argument(path, member.key());
    add_keys(member, value.is_object() ? std::string(member.key()) : path, collector);
  }
}

}  // namespace

bool Target::is_party() const {
  const std::string_view key = std::string_view(argument).substr(argument.rfind('.') + 1);
  const Senses last = senses_of_key(key);
  return last.meets({Sense::party, Sense::key_account}) ||
         (last.meets(Sense::key_id) && senses_in(key).meets({Sense::party, Sense::key_account}));
}

bool Target::is_record_id() const {
  return (kind == Kind::account || kind == Kind::credential) && !in_text &&
         senses_of_key(argument).meets(Sense::key_id) &&
         !senses_in(argument).meets({Sense::party, Sense::key_account, Sense::key_secret});
}

std::string with_line_breaks(std::string_view text) {
  std::string plain(text);
  for (std::size_t at = plain.find("\\n"); at != std::string::npos; at = plain.find("\\n", at)) {
    plain.replace(at, 2, " \n");
  }
  return plain;
}

std::vector<Target> targets_of(json::Value arguments, json::Value schema, bool runs) {
  Collector collector(runs);
  each_argument(arguments, "", [&](const std::string& path, json::Value value) {
    int steps_left = 64;
    if (value.kind() == json::Kind::boolean ||
        is_listed_choice(schema, schema, path, spelling_of(value), steps_left)) {
      return;
    }
    collector.add_argument(path, spelling_of(value));
  });
  add_keys(arguments, "arguments", collector);
  return collector.take();
}

std::vector<Target> targets_of_text(std::string_view input, bool runs) {
  Collector collector(runs);
  collector.add_argument(runs ? "command" : "input", input);
  return collector.take();
}

}  // namespace seamline::action
