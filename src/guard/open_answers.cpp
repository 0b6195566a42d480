#include "guard/open_answers.h"

#include <vector>

namespace seamline::guard {

std::shared_ptr<void> OpenAnswers::add(const UserName& user, std::weak_ptr<Answer> answer) {
  const std::lock_guard lock(mutex_);
  const auto entry = answers_.emplace(answers_.end(), user, std::move(answer));
  return {nullptr, [this, entry](void* /*nothing*/) {
            const std::lock_guard again(mutex_);
            answers_.erase(entry);
          }};
}

void OpenAnswers::store_those_that_begin(const UserName& user, std::string_view start) {
  std::vector<std::weak_ptr<Answer>> users;
  {
    const std::lock_guard lock(mutex_);
    for (const auto& [name, answer] : answers_) {
      if (name == user) users.push_back(answer);
    }
  }
  for (const auto& each : users) {
    if (const auto answer = each.lock()) answer->store_if_it_begins(start);
  }
}

}  // namespace seamline::guard
