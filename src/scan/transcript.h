#pragma once

#include <cstddef>
#include <functional>
#include <istream>
#include <string>
#include <vector>

#include "policy/policy.h"
#include "scan/scan.h"

// Logs that never passed through the gateway: JSON or JSON Lines that hold the providers' messages,
// a chat product's export or a coding agent's session. docs/incidents.md lists the layouts.
namespace seamline::scan {

struct TranscriptReport {
  std::size_t messages = 0;
  // Untrusted texts that a filter left out only because the file doesn't say what it asks.
  std::size_t unplaced = 0;
  std::size_t unread = 0;  // Lines that are no JSON, or hold a turn that was skipped.
  // As "FILE:LINE: what is wrong". Empty only if there were messages, and all were read.
  std::vector<std::string> problems;
};

// `policy` says which tools are trusted, and what marks pasted text. A bad line is reported, and
// the rest is read. `progress` is told how many bytes are done.
TranscriptReport scan_transcript(std::istream& input, const std::string& name,
                                 const policy::Policy& policy, Scanner& scanner,
                                 const std::function<void(std::size_t)>& progress = {});

}  // namespace seamline::scan
