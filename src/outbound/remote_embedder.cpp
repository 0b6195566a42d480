#include "outbound/remote_embedder.h"

#include <algorithm>
#include <charconv>
#include <cmath>

namespace seamline::outbound {
namespace {

constexpr std::size_t kMaxDimensions = 16'384;

// Empty unless it is a list of numbers.
recall::Embedding embedding_of(json::Value numbers) {
  recall::Embedding embedding;
  if (!numbers.is_array() || numbers.size() > kMaxDimensions) return embedding;
  for (const json::Value number : numbers) {
    const std::string_view digits = number.raw();
    double part = 0;
    const auto parsed = std::from_chars(digits.data(), digits.data() + digits.size(), part);
    if (parsed.ec != std::errc() || !(std::abs(part) < 1e30)) return {};
    embedding.push_back(static_cast<float>(part));
  }
  return embedding;
}

}  // namespace

Result<std::vector<recall::Embedding>> RemoteEmbedder::embed(std::span<const std::string> texts) {
  json::Array input;
  for (const std::string& text : texts) input.add(text);
  const auto answer = endpoint_.post("/embeddings", json::Object().set("input", input));
  if (!answer) return fail(answer.error());

  std::vector<recall::Embedding> embeddings(texts.size());
  std::int64_t place = 0;
  for (const json::Value item : (*answer)["data"]) {
    const auto index = static_cast<std::size_t>(item["index"].integer().value_or(place++));
    if (index < embeddings.size()) embeddings[index] = embedding_of(item["embedding"]);
  }
  if (std::ranges::any_of(embeddings, &recall::Embedding::empty)) {
    return endpoint_.failure(ErrorKind::upstream_failed,
                             "didn't send a list of numbers for each text");
  }
  return embeddings;
}

}  // namespace seamline::outbound
