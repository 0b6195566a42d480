#pragma once

#include <chrono>
#include <functional>
#include <span>
#include <stop_token>
#include <string_view>

#include "server/service.h"

namespace seamline::server {

// Work that a node repeats, each job on a thread of its own. A failure is logged and counted,
// and it runs again at its next turn. Other nodes may run the same job at the same time.
struct Job {
  std::string_view name;
  std::chrono::milliseconds pause;  // Between runs. The first run is at the node's start.
  Result<> (*run)(Service&, const std::stop_token&);
};

std::span<const Job> all_jobs();

// Calls `work`, then again after each pause, until a stop is requested.
void repeat(const std::stop_token& stop, std::chrono::milliseconds pause,
            const std::function<void()>& work);

}  // namespace seamline::server
