#include "config/section.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>

#include "base/spelling.h"
#include "base/text.h"
#include "config/values.h"

namespace seamline::config {
namespace {

using Kind = toml::node_type;

template <typename Target, typename Parse>
Section::Check assign(Target& target, Parse parse) {
  return [&target, parse](std::string_view text) {
    return parse(text).map([&](auto value) { target = std::move(value); });
  };
}

std::string advice_for(const Reading::Stray& stray, const std::vector<Reading::Key>& known) {
  const auto home = std::ranges::find(known, stray.key.name, &Reading::Key::name);
  if (home == known.end() || std::ranges::count(stray.choices, stray.key.name + 's') > 0) {
    const std::vector<std::string_view> choices(stray.choices.begin(), stray.choices.end());
    return text::suggest(stray.key.name, choices);
  }
  if (home->table.empty()) return "it is a table of its own, at the top level";
  return fmt::format("it belongs in [{}]", home->table);
}

}  // namespace

void Reading::finish() {
  for (const Stray& stray : strays) {
    const std::string place =
        stray.key.table.empty() ? "at the top level" : fmt::format("in [{}]", stray.key.table);
    mistakes.emplace(
        stray.line, fmt::format("unknown key \"{}\" {}; {}", text::printable(stray.key.name), place,
                                advice_for(stray, known)));
  }
}

Section::Section(const toml::table* table, std::string_view name, std::string path,
                 Reading& reading)
    : table_(table), name_(name), path_(std::move(path)), reading_(reading) {}

void Section::read_root(const toml::table* root, Reading& reading, const Describe& describe) {
  Section(root, "", "", reading).describe_with(describe);
  reading.finish();
}

std::string Section::path_of(std::string_view key) const {
  return path_.empty() ? std::string(key) : fmt::format("{}.{}", path_, key);
}

const toml::node* Section::find(std::string_view key) {
  asked_.emplace_back(key);
  reading_.known.push_back({path_, std::string(key)});
  return peek(key);
}

void Section::report(const toml::node& item, std::string_view key, std::string_view problem) {
  reading_.mistakes.emplace(item.source().begin.line, fmt::format("{}: {}", path_of(key), problem));
}

void Section::refuse(std::string_view key, std::string_view problem) {
  if (!is_absent()) report(has(key) ? *peek(key) : *table_, key, problem);
}

void Section::require(std::string_view key) {
  if (!has(key)) refuse(key, "this setting is required");
}

bool Section::expect(const toml::node& item, std::string_view key, Kind kind,
                     std::string_view wanted) {
  if (item.type() != kind) report(item, key, fmt::format("must be {}", wanted));
  return item.type() == kind;
}

void Section::describe_with(const Describe& describe) {
  describe(*this);
  if (is_absent()) return;
  for (const auto& [key, child] : *table_) {
    if (std::ranges::count(asked_, key.str()) == 0) {
      reading_.strays.push_back(
          {{path_, std::string(key.str())}, child.source().begin.line, asked_});
    }
  }
}

void Section::table(std::string_view key, const Describe& describe) {
  const toml::node* item = find(key);
  const std::string wanted = fmt::format("a table, headed [{}]", path_of(key));
  const bool usable = item != nullptr && expect(*item, key, Kind::table, wanted);
  Section(usable ? item->as_table() : nullptr, key, path_of(key), reading_).describe_with(describe);
}

void Section::each_table(std::string_view key, Kind holder, const Describe& describe) {
  const bool named = holder == Kind::table;
  const std::string path = path_of(key);
  const std::string wanted = named ? fmt::format("tables, each headed [{}.NAME]", path)
                                   : fmt::format("tables, each headed [[{}]]", path);
  const toml::node* item = find(key);
  Section(nullptr, "", named ? path + ".NAME" : path, reading_).describe_with(describe);
  if (item == nullptr || !expect(*item, key, holder, wanted)) return;
  const auto visit = [&](const toml::node& child, std::string_view name,
                         const std::string& its_path) {
    if (!expect(child, key, Kind::table, wanted)) return;
    Section(child.as_table(), name, its_path, reading_).describe_with(describe);
  };
  if (named) {
    for (const auto& [name, child] : *item->as_table())
      visit(child, name.str(), fmt::format("{}.{}", path, toml_key(name.str())));
  } else {
    for (const toml::node& child : *item->as_array()) visit(child, "", path);
  }
}

void Section::named_texts(
    std::string_view key,
    const std::function<Result<>(const std::string&, std::string_view)>& take) {
  const toml::node* item = find(key);
  if (item == nullptr || !expect(*item, key, Kind::table, "a table of NAME = \"text\"")) return;
  for (const auto& [name, child] : *item->as_table()) {
    const std::string path = fmt::format("{}.{}", key, toml_key(name.str()));
    if (!expect(child, path, Kind::string, "text in quotes")) continue;
    if (const auto taken = take(std::string(name.str()), child.ref<std::string>()); !taken) {
      report(child, path, taken.error().message);
    }
  }
}

void Section::parse_text(std::string_view key, std::string_view wanted, const Check& parse) {
  const toml::node* item = find(key);
  if (item == nullptr || !expect(*item, key, Kind::string, wanted)) return;
  if (item->ref<std::string>().empty()) {
    report(*item, key, "cannot be empty");
  } else if (const auto parsed = parse(item->ref<std::string>()); !parsed) {
    report(*item, key, parsed.error().message);
  }
}

Result<std::size_t> Section::index_of(std::string_view word,
                                      std::span<const std::string_view> names) {
  const auto found = std::ranges::find(names, word);
  if (found != names.end()) return static_cast<std::size_t>(found - names.begin());
  return fail(ErrorKind::invalid, fmt::format("unknown value \"{}\"; {}", text::printable(word),
                                              text::suggest(word, names)));
}

std::optional<std::size_t> Section::choose(std::string_view key,
                                           std::span<const std::string_view> names) {
  std::optional<std::size_t> index;
  const std::string wanted = fmt::format("one of \"{}\"", fmt::join(names, "\", \""));
  parse_text(key, wanted, [&](std::string_view word) {
    return index_of(word, names).map([&](std::size_t found) { index = found; });
  });
  return index;
}

void Section::read(std::string_view key, bool& target) {
  const toml::node* item = find(key);
  if (item != nullptr && expect(*item, key, Kind::boolean, "true or false, without quotes")) {
    target = item->ref<bool>();
  }
}

void Section::read(std::string_view key, std::string& target, const Check& check) {
  parse_text(key, "text in quotes", [&](std::string_view text) {
    return (check ? check(text) : Result<>()).map([&] { target = text; });
  });
}

void Section::read(std::string_view key, std::vector<std::string>& target, const Check& check) {
  constexpr std::string_view kWanted = R"(a list of texts, such as ["a", "b"])";
  const toml::node* item = find(key);
  if (item == nullptr || !expect(*item, key, Kind::array, kWanted)) return;
  target.clear();
  for (const toml::node& element : *item->as_array()) {
    if (!expect(element, key, Kind::string, kWanted)) continue;
    if (const auto checked = check ? check(element.ref<std::string>()) : Result<>(); !checked) {
      report(element, key, checked.error().message);
    }
    target.push_back(element.ref<std::string>());
  }
}

void Section::read(std::string_view key, std::filesystem::path& target) {
  parse_text(key, "a path in quotes", [&](std::string_view path) -> Result<> {
    if (!path.starts_with("~/")) {
      target = (reading_.folder / path).lexically_normal();
    } else if (const char* home = std::getenv("HOME")) {
      target = std::filesystem::path(home) / path.substr(2);
    } else {
      return fail(ErrorKind::invalid, "HOME is not set; write the path without ~");
    }
    return {};
  });
}

void Section::read(std::string_view key, std::chrono::milliseconds& target) {
  parse_text(key, R"(a duration with its unit, such as "30s")", assign(target, parse_duration));
}

void Section::read(std::string_view key, std::chrono::seconds& target) {
  parse_text(key, R"(a duration with its unit, such as "24h")", assign(target, parse_seconds));
}

void Section::read(std::string_view key, std::optional<std::chrono::seconds>& target) {
  parse_text(key, R"("never", or a duration such as "24h")", [&](std::string_view text) {
    if (text != "never") return assign(target, parse_seconds)(text);
    target.reset();
    return Result<>();
  });
}

void Section::read(std::string_view key, std::optional<policy::Origin>& target) {
  const auto parse = [this](std::string_view label) {
    return parse_origin(label, name().empty() ? "unnamed" : name());
  };
  parse_text(key, R"(an origin in quotes, such as "retrieval:web")", assign(target, parse));
}

void Section::read_amount(std::string_view key, std::optional<double>& target) {
  const toml::node* item = find(key);
  if (item == nullptr) return;
  const bool is_whole = item->is_integer();
  if (!is_whole && !expect(*item, key, Kind::floating_point, "a number, without quotes")) return;
  const double amount =
      is_whole ? static_cast<double>(item->ref<std::int64_t>()) : item->ref<double>();
  if (amount >= 0) {
    target = amount;
  } else {
    report(*item, key, "must be zero or more");
  }
}

void Section::read_count(std::string_view key, std::size_t& target, std::size_t most) {
  const toml::node* item = find(key);
  if (item == nullptr || !expect(*item, key, Kind::integer, "a whole number, without quotes")) {
    return;
  }
  if (item->ref<std::int64_t>() < 1 || static_cast<std::size_t>(item->ref<std::int64_t>()) > most) {
    report(*item, key, fmt::format("must be from 1 to {}", most));
  } else {
    target = static_cast<std::size_t>(item->ref<std::int64_t>());
  }
}

void Section::read_size(std::string_view key, std::size_t& target) {
  if (const toml::node* item = peek(key); item != nullptr && item->is_integer()) {
    read_count(key, target, kLargestSize);
  } else {
    parse_text(key, R"(a number of bytes, or a size such as "64MiB")", assign(target, parse_size));
  }
}

}  // namespace seamline::config
