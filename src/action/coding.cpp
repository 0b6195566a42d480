#include "action/coding.h"

#include <algorithm>

#include "action/commands.h"

namespace seamline::action {
namespace {

using policy::Effect;

class Surveyor {
 public:
  Surveyor(const Project& project, std::string_view tool, Effect effect)
      : project_(project), effect_(effect), globs_(text::contains(text::lower(tool), "glob")) {}

  void read_members(json::Value object) {
    for (const json::Value member : object) {
      const std::string key(member.key());
      const std::string spelled = spell_out(key);
      const std::string_view noun = std::string_view(spelled).substr(spelled.rfind(' ') + 1);
      if (effect_ == Effect::run && is_coding_word("command keys", noun)) {
        read_command(key, member);
      } else if (is_coding_word("path keys", noun) || (globs_ && noun == "pattern")) {
        each_argument(member, key, [&](const std::string& path, json::Value value) {
          read_path(path, spelling_of(value));
        });
      } else if (member.is_object() || member.is_array()) {
        read_members(member);
      } else if (!member.text().empty() &&
                 (effect_ == Effect::run || !read_patch(key, member.text()))) {
        is_remote_ |=
            senses_of_key(key).meets({Sense::link, Sense::key_target, Sense::key_account});
        has_unread_code_ |= effect_ == Effect::run && senses_of_key(key).meets(Sense::key_command);
      }
    }
  }

  void read_input(const std::string& key, std::string_view input) {
    if (effect_ == Effect::run) return add(key, ways_out_of(project_, input));
    read_patch(key, input);
  }

  Reach take() {
    const bool is_local = effect_ == Effect::read || effect_ == Effect::write ||
                          effect_ == Effect::remove ||
                          (effect_ == Effect::run && (has_command_ || has_patch_));
    return {std::move(ways_out_),
            is_local && (has_path_ || has_command_) && !is_remote_ && !has_unread_code_};
  }

 private:
  void add(const std::string& key, std::vector<std::string> ways_out) {
    has_command_ = true;
    for (std::string& way : ways_out)
      ways_out_.push_back({Target::Kind::name, key, std::move(way)});
  }

  void read_path(const std::string& key, std::string_view path) {
    has_path_ = true;
    const bool wipes = effect_ == Effect::remove && project_.locate(path) == ".";
    if (wipes || !project_.allows(text::trim(path), effect_ != Effect::read)) {
      ways_out_.push_back({Target::Kind::name, key, std::string(path)});
    }
  }

  void read_command(const std::string& key, json::Value value) {
    std::vector<std::string> words;
    each_argument(value, key, [&](const std::string&, json::Value word) {
      words.emplace_back(spelling_of(word));
    });
    if (!value.is_array() || key.ends_with('s')) {
      for (const std::string& line : words) read_input(key, line);
    } else if (words.size() != 2 || words[0] != "apply_patch" || !read_patch(key, words[1])) {
      add(key, ways_out_of(project_, words));
    }
  }

  // The envelope in which OpenAI's models write edits.
  bool read_patch(const std::string& key, std::string_view patch) {
    const auto lines = text::split(text::trim(patch), '\n');
    if (lines.size() < 2 || lines.front() != "*** Begin Patch" || lines.back() != "*** End Patch") {
      return false;
    }
    for (const std::string_view line : lines) {
      const std::size_t colon = line.find(": ");
      if (text::trim(line).starts_with("*** ") && colon != std::string_view::npos) {
        read_path(key, line.substr(colon + 2));
      }
    }
    return has_patch_ = true;
  }

  const Project& project_;
  Effect effect_;
  bool globs_;
  std::vector<Target> ways_out_;
  bool has_path_ = false;
  bool has_command_ = false;
  bool has_patch_ = false;
  bool has_unread_code_ = false;
  bool is_remote_ = false;  // It names a repository, a host or a person too.
};

}  // namespace

Reach reach_of(const Project& project, const history::Call& call, json::Value arguments,
               Effect effect) {
  const bool patches = effect == Effect::run && call.name.ends_with("apply_patch");
  Surveyor surveyor(project, call.name, patches ? Effect::write : effect);
  if (arguments.exists()) {
    surveyor.read_members(arguments);
  } else {
    surveyor.read_input("input", call.arguments);
  }
  return surveyor.take();
}

}  // namespace seamline::action
