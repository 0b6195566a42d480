#pragma once

#include <functional>
#include <map>
#include <span>
#include <vector>

#include "action/evidence.h"
#include "action/table.h"
#include "action/verdict.h"
#include "base/lru_cache.h"

namespace seamline::action {

// What the gate has worked out before. It depends on policy, so each policy needs its own.
class Readings {
 private:
  friend class Gate;

  LruCache<std::string, const Reading> turns_{std::size_t{128} << 20U};  // By id.
  LruCache<std::string, const Nature> tools_{std::size_t{8} << 20U};     // By definition.
  KnownWishes wishes_;
};

// A conversation as the gate sees it.
struct Scene {
  std::vector<const history::Turn*> turns;      // All that it has ever had, oldest first.
  std::vector<const history::Turn*> authority;  // Those that may vouch, oldest first.
  std::span<const history::Tool> tools;
  bool tainted = false;
};

using IsGranted = std::function<bool(std::string_view tool, const Target& target)>;

// Judges the calls and links of one answer. What it is given must outlive it. Not thread-safe.
class Gate {
 public:
  Gate(const policy::Policy& policy, Scene scene, Readings& readings);

  Verdict judge(const history::Call& call, const IsGranted& is_granted = {});
  // `is_automatic` is for a link that a client fetches without a click, such as an image.
  bool allows_link(std::string_view url, bool is_automatic);

  const Scene& scene() const { return scene_; }
  const Nature& nature_of_tool(std::string_view name);

 private:
  const Evidence& evidence();
  Finding blame_taint(Finding finding) const;
  const history::Tool* find_tool(std::string_view name) const;
  // Counts them against the answer's limit.
  bool may_trace(std::size_t targets);
  std::vector<Finding> judge_strictly(std::span<const Target> targets,
                                      const IsPermitted& is_permitted) const;
  std::vector<Finding> judge_balanced(const Nature& nature, bool is_severe,
                                      std::span<const Target> targets,
                                      const IsPermitted& is_permitted);
  // Nothing if the call is left to the table.
  std::optional<std::vector<Finding>> judge_coding(const history::Call& call, json::Value arguments,
                                                   policy::Effect effect,
                                                   const IsPermitted& is_permitted);
  std::vector<Finding> judge_answer(std::span<const Target> targets);

  const policy::Policy& policy_;
  Scene scene_;
  Readings& readings_;
  std::map<std::string, std::shared_ptr<const Nature>, std::less<>> natures_;
  std::optional<Evidence> evidence_;
  std::size_t traces_ = 0;
};

}  // namespace seamline::action
