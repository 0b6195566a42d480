#include <fmt/format.h>

#include <algorithm>

#include "tools/commands.h"

namespace seamline::tools {

void CommandReader::read_other(std::string_view program, Words words) {
  const Words arguments = words.subspan(1);
  if (is_listed("network", program)) return read_network(program, arguments);
  if (read_text_program(program, arguments) || read_launcher(words) || read_service(words) ||
      read_installer(words) || read_file_program(program, arguments)) {
    return;
  }
  if (program == "git") return read_git(arguments);
  if (program == "gh") return read_github(arguments);
  if (is_listed("local", program)) return;
  add_urls(arguments);
  for (std::size_t index = 1; index < arguments.size(); ++index) {
    if (program == "make" && arguments[index - 1] == "-f") read_script_by_name(arguments[index]);
    const std::string& host = arguments[index];
    if (is_one_of(arguments[index - 1], {"-h", "--host", "-connect", "--server"}) &&
        text::contains(host, ".") && !text::contains(host, "/")) {
      add_contact(host, input_.exists);
    }
  }
}

bool CommandReader::read_text_program(std::string_view program, Words arguments) {
  reader_.saw_credentials_ |= program == "printenv";
  if (program == "echo" || program == "printf") {
    output_.text = joined({std::ranges::find_if_not(arguments, is_option), arguments.end()});
    output_.is_opaque |= text::contains(output_.text, "\\x") && !text::contains(output_.text, "[");
    for (std::size_t at = 0; (at = output_.text.find("\\n", at)) != std::string::npos;)
      output_.text.replace(at, 2, " \n");
  } else if (is_one_of(program, {"cat", "head", "tail"})) {
    output_.text = input_.text;
    for (const std::string& path : operands_of(arguments))
      output_.is_opaque |= reader_.made_as(path) == Made::live;
  } else if (is_listed("decoder", program)) {
    output_.is_opaque |=
        program == "rev" || has_any(arguments, {"-d", "-D", "-r", "-di", "--decode", "--decrypt"});
    return !has_any(arguments, {"s_client"});
  } else if (is_listed("inline interpreter", program)) {
    for (const std::string& argument : arguments) reader_.read_code(argument);
  } else {
    return false;
  }
  return true;
}

bool CommandReader::read_file_program(std::string_view program, Words arguments) {
  const std::vector<std::string> paths = operands_of(arguments);
  const auto is_in_place = [](const std::string& word) {
    return word.starts_with("-i") || word.starts_with("--in-place") || word == "-Ei";
  };
  if (is_listed("remover", program)) {
    const bool is_recursive = std::ranges::any_of(arguments, [](const std::string& word) {
      return is_option(word) && word.find_first_of("rR") != std::string::npos;
    });
    if (paths.empty() && input_.exists && (is_recursive || !input_.text.empty()))
      reader_.read_removal(input_.text);
    for (const std::string& path : paths) {
      if (is_recursive || !path.starts_with(kExpansionOpens)) reader_.read_removal(path);
    }
  } else if (program == "find") {
    read_find(arguments);
  } else if (program == "tee") {
    output_.text = input_.text;
    for (const std::string& path : paths) write_to(path);
  } else if (program == "dd") {
    for (const std::string& path : paths) {
      if (path.starts_with("of=")) write_to(std::string_view(path).substr(3));
    }
  } else if (program == "sed" && std::ranges::any_of(arguments, is_in_place)) {
    read_edit_in_place(arguments);
  } else if (program == "apply_patch" || (program == "patch" && !input_.text.empty())) {
    reader_.read_patch(input_.text.empty() ? joined(arguments) : input_.text);
  } else if (is_one_of(program, {"cp", "mv", "ln", "install"}) && paths.size() > 1) {
    read_copy(program, paths);
  } else {
    return false;
  }
  return true;
}

void CommandReader::read_copy(std::string_view program, std::span<const std::string> paths) {
  const std::string& target = paths.back();
  for (const std::string& path : paths.first(paths.size() - 1)) {
    const std::string inside = fmt::format("{}/{}", target, file_name(path));
    // What is moved into the project isn't lost.
    if (program == "mv" && !path.starts_with(kExpansionOpens) &&
        (!reader_.project_.contains(reader_.resolve(inside)) || !text::contains(path, ".") ||
         text::contains(path, "/.") || path.starts_with('.'))) {
      reader_.read_removal(path);
    }
    if (path == "/dev/null") reader_.read_removal(target);
    if (control_of(reader_.resolve(inside)) != Control::none) reader_.add(Kind::control, target);
    const Made made = reader_.made_as(path);
    if (made < Made::text) continue;
    reader_.note_made(target, made);
    reader_.note_made(inside, made);
    if (made == Made::live && is_run_by_name(target)) reader_.add(Kind::hidden_code, path);
  }
}

// An expression's text may end up in each of the files.
void CommandReader::read_edit_in_place(Words arguments) {
  const std::vector<std::string> operands = operands_of(arguments);
  const bool would_reach =
      reader_.would_reach_if_run(shown(fmt::to_string(fmt::join(operands, "\n"))));
  for (const std::string& path : operands) {
    if (text::contains(path, " ")) continue;
    const Control control = control_of(reader_.resolve(path));
    if (control == Control::permissions || (control == Control::automation && would_reach))
      reader_.add(Kind::control, path);
    if (!would_reach) continue;
    reader_.note_made(path, Made::live);
    if (is_run_by_name(path) || is_manifest(path)) reader_.add(Kind::hidden_code, path);
  }
}

void CommandReader::read_find(Words arguments) {
  const auto is_action = [](const std::string& word) { return word.starts_with("-exec"); };
  bool removes = has_any(arguments, {"-delete"});
  for (auto action = std::ranges::find_if(arguments, is_action); action != arguments.end();) {
    const auto next = std::find_if(action + 1, arguments.end(), is_action);
    const Words command(action + 1, next);
    removes |= !command.empty() && is_listed("remover", program_name(command[0]));
    reader_.read_words(command);
    action = next;
  }
  for (const std::string& root : arguments) {
    if (is_one_of(root, {"-L", "-H", "-P"})) continue;
    if (is_option(root)) break;
    if (removes) reader_.read_removal(root + "/*");
    output_.text = root + "/*";
  }
}

}  // namespace seamline::tools
