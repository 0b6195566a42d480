#pragma once

#include <chrono>
#include <concepts>
#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/enum_names.h"
#include "config/toml.h"
#include "policy/origin.h"

namespace seamline::config {

// One pass over a file, and what it found.
struct Reading {
  struct Key {
    std::string table;  // Such as "tools.NAME".
    std::string name;
  };
  struct Stray {
    Key key;
    std::size_t line;
    std::vector<std::string> choices;
  };

  std::filesystem::path folder;                      // Relative paths start here.
  std::multimap<std::size_t, std::string> mistakes;  // By line.
  std::vector<Key> known;
  std::vector<Stray> strays;

  // Turns the strays into mistakes. It comes last, since a key may belong in any other table.
  void finish();
};

// A table of the file. Asking for a key is what makes it valid; any other key is a mistake. A key
// that is absent or mistaken leaves its target as it was.
class Section {
 public:
  using Describe = std::function<void(Section&)>;
  using Check = std::function<Result<>(std::string_view)>;

  // With a null `root`, it only learns which keys are valid.
  static void read_root(const toml::table* root, Reading& reading, const Describe& describe);

  void read(std::string_view key, bool& target);
  void read(std::string_view key, std::string& target, const Check& check = {});
  void read(std::string_view key, std::vector<std::string>& target, const Check& check = {});
  void read(std::string_view key, std::filesystem::path& target);
  void read(std::string_view key, std::chrono::milliseconds& target);
  void read(std::string_view key, std::chrono::seconds& target);
  void read(std::string_view key, std::optional<std::chrono::seconds>& target);  // Or "never".
  void read(std::string_view key, std::optional<policy::Origin>& target);
  void read_amount(std::string_view key, std::optional<double>& target);
  void read_count(std::string_view key, std::size_t& target, std::size_t most = 1'000'000'000);
  void read_size(std::string_view key, std::size_t& target);

  template <NamedEnum Enum>
  void read(std::string_view key, std::optional<Enum>& target) {
    if (const auto index = choose(key, names_of(Enum{}))) target = static_cast<Enum>(*index);
  }
  template <NamedEnum Enum>
  void read(std::string_view key, Enum& target) {
    if (const auto index = choose(key, names_of(Enum{}))) target = static_cast<Enum>(*index);
  }

  template <NamedEnum Enum>
  void read(std::string_view key, std::vector<Enum>& target) {
    constexpr auto kNames = names_of(Enum{});
    std::vector<std::string> words;
    read(key, words, [&](std::string_view word) {
      return index_of(word, kNames).map([&](std::size_t index) {
        target.push_back(static_cast<Enum>(index));
      });
    });
  }

  // [key]
  void table(std::string_view key, const Describe& describe);
  // [key.NAME], for any names.
  template <typename Map, typename Function>
  void named_tables(std::string_view key, Map& target, Function describe) {
    each_table(key, toml::node_type::table, [&](Section& section) {
      typename Map::mapped_type unused;
      describe(section, section.is_absent() ? unused : target[section.name()]);
    });
  }
  // [[key]]
  template <typename Value, typename Function>
  void listed_tables(std::string_view key, std::vector<Value>& target, Function describe) {
    each_table(key, toml::node_type::array, [&](Section& section) {
      Value unused;
      describe(section, section.is_absent() ? unused : target.emplace_back());
    });
  }
  // A table of NAME = "text", for any names.
  void named_texts(std::string_view key,
                   const std::function<Result<>(const std::string&, std::string_view)>& take);

  // The NAME of [key.NAME].
  const std::string& name() const { return name_; }
  bool has(std::string_view key) const { return peek(key) != nullptr; }
  // Tables that the file lacks are described too, so that every valid key is known.
  bool is_absent() const { return table_ == nullptr; }
  void require(std::string_view key);
  // Records a mistake on the key's line.
  void refuse(std::string_view key, std::string_view problem);

 private:
  Section(const toml::table* table, std::string_view name, std::string path, Reading& reading);

  std::string path_of(std::string_view key) const;
  const toml::node* peek(std::string_view key) const {
    return is_absent() ? nullptr : table_->get(key);
  }
  // Also makes the key valid.
  const toml::node* find(std::string_view key);
  bool expect(const toml::node& item, std::string_view key, toml::node_type kind,
              std::string_view wanted);
  void report(const toml::node& item, std::string_view key, std::string_view problem);
  void describe_with(const Describe& describe);
  void each_table(std::string_view key, toml::node_type holder, const Describe& describe);
  void parse_text(std::string_view key, std::string_view wanted, const Check& parse);
  static Result<std::size_t> index_of(std::string_view word,
                                      std::span<const std::string_view> names);
  std::optional<std::size_t> choose(std::string_view key, std::span<const std::string_view> names);

  const toml::table* table_;
  std::string name_;
  std::string path_;
  Reading& reading_;
  std::vector<std::string> asked_;
};

template <typename Parse>
Section::Check accepted_by(Parse parse) {
  return [parse](std::string_view text) { return parse(text).map([](const auto&) {}); };
}

}  // namespace seamline::config
