#pragma once

#include <functional>
#include <list>
#include <memory>
#include <mutex>
#include <string_view>

#include "base/ids.h"

namespace seamline::guard {

// The answers that this process is passing on. After Stop, a client may send back the beginning of
// one before we hear that it has hung up. Thread-safe.
class OpenAnswers {
 public:
  class Answer {
   public:
    virtual ~Answer() = default;
    // Stores what has passed so far, if it begins so.
    virtual void store_if_it_begins(std::string_view start) = 0;
  };

  // Lists the answer for as long as the result lives.
  std::shared_ptr<void> add(const UserName& user, std::weak_ptr<Answer> answer);
  void store_those_that_begin(const UserName& user, std::string_view start);

 private:
  std::mutex mutex_;
  std::list<std::pair<UserName, std::weak_ptr<Answer>>> answers_;
};

}  // namespace seamline::guard
