#pragma once

#include <functional>
#include <map>
#include <span>
#include <vector>

#include "action/inquiry.h"
#include "action/verdict.h"
#include "base/lru_cache.h"

namespace seamline::action {

// What the gate has worked out before. It depends on policy, so each policy needs its own.
class Readings {
 public:
  // Drops what hasn't been used since the last call.
  void forget_idle() {
    turns_.forget_idle();
    sayings_.forget_idle();
  }

 private:
  friend class Gate;

  LruCache<std::string, const tools::Reading> turns_{std::size_t{128} << 20U};  // By id.
  LruCache<std::string, const tools::Profile> tools_{std::size_t{8} << 20U};    // By definition.
  Sayings sayings_{std::size_t{32} << 20U};
};

// A conversation as the gate sees it.
struct Scene {
  std::vector<const history::Turn*> turns;      // All that it has ever had, oldest first.
  std::vector<const history::Turn*> authority;  // Those that may vouch, oldest first.
  std::span<const history::Tool> tools;
  bool tainted = false;
  bool has_shell = false;  // One that `tools` doesn't list.
};

using IsGranted =
    std::function<bool(std::string_view tool, std::string_view argument, std::string_view value)>;

// Judges the calls and links of one answer: it reads a call into acts, has the facts of each found,
// and gives the decision's reasons. What it is given must outlive it. Not thread-safe.
class Gate {
 public:
  Gate(const policy::Policy& policy, Scene scene, Readings& readings);

  Verdict judge(const history::Call& call, const IsGranted& is_granted = {});
  // For a caller without a store: takes the calls in this conversation before `call` for the day's.
  void limit_spending_within_conversation(const history::Call& call, Verdict& verdict);
  // `is_automatic` is for a link that a client fetches without a click, such as an image.
  bool allows_link(std::string_view url, bool is_automatic);

  const Scene& scene() const { return scene_; }

 private:
  std::shared_ptr<const tools::Profile> profile_of(std::string_view name);
  std::vector<tools::Act> acts_of(const history::Call& call, json::Value arguments,
                                  tools::ShellState& shell);
  const tools::Project& project();
  Evidence& evidence();
  bool works_on_project(const tools::Act& act);

  // Returns false if the act has too many values to trace.
  bool inquire(Inquiry& inquiry, const Allowance& allowance);
  void permit_as_fetches(Inquiry& inquiry);
  void inquire_into_descriptions(Inquiry& inquiry, const Allowance& allowance);
  void inquire_into_answer(Inquiry& inquiry, const history::Call& call, json::Value arguments);
  void conclude(const Inquiry& inquiry, Verdict& verdict) const;
  Finding blame_taint(Finding finding) const;

  const policy::Policy& policy_;
  Scene scene_;
  Readings& readings_;
  std::map<std::string, std::shared_ptr<const tools::Profile>, std::less<>> profiles_;
  std::optional<tools::Project> project_;
  std::optional<Evidence> evidence_;
  tools::ShellState shell_;  // Set with `evidence_`.
};

}  // namespace seamline::action
