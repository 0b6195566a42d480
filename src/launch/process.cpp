#include "launch/process.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstring>
#include <fstream>

#include "base/text.h"

namespace seamline::launch {
namespace {

constexpr int kSignalled = 128;

std::vector<char*> pointers_to(Words& words) {
  std::vector<char*> pointers;
  for (std::string& word : words) pointers.push_back(word.data());
  pointers.push_back(nullptr);
  return pointers;
}

Words environment_with(const std::map<std::string, std::string>& changes) {
  Words all;
  for (char** each = environ; *each != nullptr; ++each) {
    const std::string_view entry = *each;
    if (!changes.contains(std::string(entry.substr(0, entry.find('='))))) all.emplace_back(entry);
  }
  for (const auto& [name, value] : changes) all.push_back(fmt::format("{}={}", name, value));
  return all;
}

Result<pid_t> spawn(Invocation invocation, bool is_quiet) {
  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  // An open database would be a way into the hidden folder.
  posix_spawn_file_actions_addclosefrom_np(&files, STDERR_FILENO + 1);
  if (is_quiet) posix_spawn_file_actions_addopen(&files, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  sigset_t signals;
  sigemptyset(&signals);
  posix_spawnattr_setsigmask(&attributes, &signals);
  sigaddset(&signals, SIGPIPE);
  posix_spawnattr_setsigdefault(&attributes, &signals);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);
  Words environment = environment_with(invocation.environment);
  pid_t child = 0;
  const int error =
      posix_spawnp(&child, invocation.words.front().c_str(), &files, &attributes,
                   pointers_to(invocation.words).data(), pointers_to(environment).data());
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&files);
  if (error == 0) return child;
  return fail(ErrorKind::not_found,
              fmt::format("cannot run {}: {}", invocation.words.front(), std::strerror(error)));
}

// bubblewrap itself must outlive Ctrl-C, which is the program's to handle.
Words confined(const Words& command, const Confinement& confinement) {
  Words words{"env", "--ignore-signal=INT,QUIT", "bwrap", "--dev-bind", "/", "/"};
  // Root could otherwise unmount the cover, or reach around it through /proc.
  if (::geteuid() == 0) {
    for (const char* power : {"CAP_SYS_ADMIN", "CAP_SYS_PTRACE", "CAP_DAC_READ_SEARCH"})
      words.insert(words.end(), {"--cap-drop", power});
    words.insert(words.end(), {"--unshare-pid", "--proc", "/proc"});
  }
  for (const auto& file : confinement.read_only)
    words.insert(words.end(), {"--ro-bind", file, file});
  for (const auto& folder : confinement.hidden)
    words.insert(words.end(), {"--tmpfs", folder, "--remount-ro", folder});
  words.insert(words.end(), {"--", "env", "--default-signal=INT,QUIT", "--"});
  words.insert(words.end(), command.begin(), command.end());
  return words;
}

// The first descendant that isn't bubblewrap's own.
pid_t program_under(pid_t process) {
  std::string name;
  pid_t child = 0;
  std::ifstream(fmt::format("/proc/{}/comm", process)) >> name;
  std::ifstream(fmt::format("/proc/{0}/task/{0}/children", process)) >> child;
  return name == "bwrap" && child > 0 ? program_under(child) : process;
}

}  // namespace

Result<> check_confinable(const Confinement& confinement) {
  constexpr int kNotFound = 127;
  const auto child = spawn({confined({"true"}, confinement)}, true);
  int status = -1;
  if (child) ::waitpid(*child, &status, 0);
  if (status == 0) return {};
  return fail(ErrorKind::not_found, WEXITSTATUS(status) == kNotFound
                                        ? "bubblewrap isn't installed"
                                        : "this system doesn't let bubblewrap run");
}

Supervisor::Supervisor() {
  sigemptyset(&signals_);
  for (const int signal : {SIGCHLD, SIGINT, SIGQUIT, SIGTERM, SIGHUP}) sigaddset(&signals_, signal);
  ::pthread_sigmask(SIG_BLOCK, &signals_, nullptr);
  std::signal(SIGCHLD, SIG_DFL);
  std::signal(SIGPIPE, SIG_IGN);
}

Result<int> Supervisor::run(const Invocation& invocation, const Confinement* confinement) const {
  const auto child =
      spawn(confinement == nullptr
                ? invocation
                : Invocation{confined(invocation.words, *confinement), invocation.environment},
            false);
  if (!child) return fail(child.error());
  int status = 0;
  while (::waitpid(*child, &status, WNOHANG) == 0) {
    siginfo_t heard{};
    // The terminal's signals go to the whole group by themselves.
    if (::sigwaitinfo(&signals_, &heard) > 0 && heard.si_signo != SIGCHLD &&
        (heard.si_code != SI_KERNEL || heard.si_signo == SIGHUP))
      ::kill(program_under(*child), heard.si_signo);
  }
  return WIFSIGNALED(status) ? kSignalled + WTERMSIG(status) : WEXITSTATUS(status);
}

}  // namespace seamline::launch
