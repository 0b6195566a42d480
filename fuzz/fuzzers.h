#pragma once

#include <string_view>

// NAME_fuzzer.cpp defines fuzz_NAME, which aborts if the input breaks an invariant.
namespace seamline::fuzz {

void fuzz_answer(std::string_view input);
void fuzz_config(std::string_view input);
void fuzz_files(std::string_view input);
void fuzz_gate(std::string_view input);
void fuzz_http(std::string_view input);
void fuzz_json(std::string_view input);
void fuzz_mcp(std::string_view input);
void fuzz_prose(std::string_view input);
void fuzz_request(std::string_view input);
void fuzz_seal(std::string_view input);
void fuzz_tools(std::string_view input);

}  // namespace seamline::fuzz
