// How the cost of a gated write and of a recall grows with a user's memories, and with the store.
// Usage: bench_recall [MEMORIES_IN_THE_LARGE_STORE]. It works in the current folder, and prints
// medians in microseconds as JSON.
#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <filesystem>
#include <random>

#include "base/text.h"
#include "recall/retriever.h"

namespace seamline::memory {
namespace {

constexpr int kSamples = 501;
constexpr int kUsualMemories = 1000;
constexpr int kManyMemories = 10'000;
const access::Principal kAgent{access::Role::agent};

// Made-up words with the frequencies of real ones: a few are in most texts, and most in few.
class Writing {
 public:
  explicit Writing(unsigned seed) : random_(seed) {}

  std::string sentence(int words) {
    constexpr double kVocabulary = 20'000;
    std::string text = "I";
    while (words-- > 0) {
      text += ' ';
      for (auto rank = static_cast<int>(std::pow(kVocabulary, share_(random_))); rank > 0;
           rank /= 25) {
        text += {"bdgkp"[rank % 5], "aiouy"[rank / 5 % 5]};
      }
      text += 'n';
    }
    return text;
  }

  Change fact(const UserName& user) {
    return {.user = user, .value = {sentence(8)}, .session = std::to_string(facts_++ / 20)};
  }

 private:
  std::mt19937 random_;
  std::uniform_real_distribution<double> share_;
  int facts_ = 0;
};

struct Folder {
  explicit Folder(std::filesystem::path name) : path(std::move(name)) {}
  ~Folder() { std::filesystem::remove_all(path); }
  Folder(const Folder&) = delete;
  Folder& operator=(const Folder&) = delete;

  void fill(const UserName& user, int count, unsigned seed) {
    store->database().write([&](store::Transaction& transaction) {
      Writing writing(seed);
      for (int done = 0; done < count; ++done) {
        memories.submit(transaction, Writer::of(kAgent).value(), writing.fact(user)).value();
      }
    });
  }
  void drop_cache() { retriever.emplace(*store, memories, policy::MemoryRules(), secrets); }
  void recall(const UserName& user, const std::string& query) {
    retriever->recall(kAgent, {user, query}).value();
  }

  std::filesystem::path path;
  std::unique_ptr<store::Store> store = store::Store::open(path).value();
  language::SecretScanner secrets = language::SecretScanner::create({}).value();
  audit::Log log{*store, secrets};
  access::Approvals approvals{*store, log, {}, secrets};
  Memories memories{*store, log, approvals, {}, secrets};
  std::optional<recall::Retriever> retriever{std::in_place, *store, memories, policy::MemoryRules(),
                                             secrets};
};

// Takes turns between the two, so that a busy machine slows both alike.
void compare(json::Object& report, std::array<std::string_view, 2> names,
             std::array<Folder*, 2> folders, int samples,
             const std::function<void(Folder&, Writing&)>& work) {
  std::array<std::vector<std::int64_t>, 2> times;
  std::array writings{Writing(7), Writing(7)};
  for (int sample = 0; sample < samples; ++sample) {
    for (std::size_t side = 0; side < 2; ++side) {
      const auto start = std::chrono::steady_clock::now();
      work(*folders.at(side), writings.at(side));
      times.at(side).push_back((std::chrono::steady_clock::now() - start) /
                               std::chrono::microseconds(1));
    }
  }
  for (std::size_t side = 0; side < 2; ++side) {
    std::ranges::sort(times.at(side));
    report.set(names.at(side), times.at(side).at(static_cast<std::size_t>(samples) / 2));
  }
}

json::Object measure(std::int64_t store_size) {
  constexpr int kColdSamples = 21;
  constexpr int kWriteSamples = 101;
  const UserName ann("ann");
  const auto recall = [&](Folder& folder, Writing& writing) {
    folder.recall(ann, writing.sentence(5));
  };
  const auto recall_cold = [&](Folder& folder, Writing& writing) {
    folder.drop_cache();
    recall(folder, writing);
  };
  Folder usual(random_id("usual"));
  Folder many(random_id("many"));
  Folder crowded(random_id("crowded"));
  usual.fill(ann, kUsualMemories, 1);
  many.fill(ann, kManyMemories, 1);
  crowded.fill(ann, kUsualMemories, 1);
  for (unsigned other = 1; other < store_size / kUsualMemories; ++other) {
    crowded.fill(UserName(std::to_string(other)), kUsualMemories, other + 1);
    if (other % 100 == 0) fmt::print(stderr, "{} memories written\n", other * kUsualMemories);
  }

  json::Object report;
  report.set("large_store", store_size);
  compare(report, {"alone_us", "among_million_us"}, {&usual, &crowded}, kSamples, recall);
  compare(report, {"first_alone_us", "first_among_million_us"}, {&usual, &crowded}, kColdSamples,
          recall_cold);
  compare(report, {"first_recall_1k_us", "first_recall_10k_us"}, {&usual, &many}, kColdSamples,
          recall_cold);
  compare(report, {"recall_1k_us", "recall_10k_us"}, {&usual, &many}, kSamples, recall);
  compare(report, {"write_1k_us", "write_10k_us"}, {&usual, &many}, kWriteSamples,
          [&](Folder& folder, Writing& writing) {
            folder.memories.submit(Writer::of(kAgent).value(), writing.fact(ann)).value();
          });
  return report;
}

}  // namespace
}  // namespace seamline::memory

int main(int argc, char** argv) {
  const auto size = argc > 1 ? seamline::text::parse_integer(argv[1]) : 1'000'000;
  if (!size) {
    fmt::print(stderr, "usage: bench_recall [MEMORIES_IN_THE_LARGE_STORE]\n");
    return 2;
  }
  fmt::print("{}\n", seamline::memory::measure(*size).str());
}
