#include <gtest/gtest.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <filesystem>
#include <map>
#include <random>

#include "base/files.h"
#include "fuzzers.h"

namespace seamline::fuzz {
namespace {

constexpr int kMutationsPerFuzzer = 1000;

std::vector<std::string> seeds_in(const std::filesystem::path& folder) {
  std::vector<std::string> seeds;
  for (const auto& file : std::filesystem::directory_iterator(folder))
    seeds.push_back(read_file(file).value());
  std::ranges::sort(seeds);
  return seeds;
}

// One seed, with a few stretches cut out, or replaced by a random byte or by part of another seed.
std::string mutation_of(const std::vector<std::string>& seeds, std::mt19937& random) {
  const auto up_to = [&](std::size_t most) { return random() % (most + 1); };
  std::string input = seeds[up_to(seeds.size() - 1)];
  for (std::size_t edits = 1 + up_to(2); edits > 0; --edits) {
    const std::string& other = seeds[up_to(seeds.size() - 1)];
    const std::size_t from = up_to(other.size());
    const std::string piece =
        up_to(3) == 0 ? std::string(1, static_cast<char>(random())) : other.substr(from, up_to(24));
    const std::size_t at = up_to(input.size());
    input.replace(at, up_to(8), piece);
  }
  return input;
}

// A broken invariant aborts, and then the input is printed.
void try_input(void (*fuzzer)(std::string_view), std::string_view input) {
  static std::string_view current;
  current = input;
  const auto print = [](int /*signal*/) {
    std::ignore = ::write(STDERR_FILENO, current.data(), current.size());
  };
  std::signal(SIGABRT, print);
  fuzzer(input);
  std::signal(SIGABRT, SIG_DFL);
}

TEST(Fuzzers, KeepTheirInvariantsOnSeedsAndMutations) {
  const std::map<std::string, void (*)(std::string_view)> fuzzers{
      {"answer", fuzz_answer}, {"config", fuzz_config}, {"files", fuzz_files},
      {"gate", fuzz_gate},     {"http", fuzz_http},     {"json", fuzz_json},
      {"mcp", fuzz_mcp},       {"prose", fuzz_prose},   {"request", fuzz_request},
      {"seal", fuzz_seal},     {"tools", fuzz_tools}};
  for (const auto& folder : std::filesystem::directory_iterator(SEEDS)) {
    const auto fuzzer = fuzzers.find(folder.path().filename().string());
    ASSERT_NE(fuzzer, fuzzers.end()) << folder;
    const std::vector<std::string> seeds = seeds_in(folder);
    ASSERT_FALSE(seeds.empty()) << folder;
    for (const std::string& seed : seeds) try_input(fuzzer->second, seed);
    std::mt19937 random(1);
    for (int round = 0; round < kMutationsPerFuzzer; ++round)
      try_input(fuzzer->second, mutation_of(seeds, random));
  }
}

}  // namespace
}  // namespace seamline::fuzz
