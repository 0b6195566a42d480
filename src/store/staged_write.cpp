#include "store/staged_write.h"

#include <fmt/core.h>

#include <algorithm>

#include "store/queries.h"

namespace seamline::store {
namespace {

// A parameter that owns its bytes.
class KeptParameter {
 public:
  explicit KeptParameter(const Parameter& parameter) : parameter_(parameter) {
    if (const auto* text = std::get_if<std::string_view>(&parameter.value)) bytes_ = *text;
    if (const auto* blob = std::get_if<Blob>(&parameter.value)) bytes_ = blob->bytes;
  }

  Parameter view() const {
    if (std::holds_alternative<std::int64_t>(parameter_.value)) return parameter_;
    return std::holds_alternative<Blob>(parameter_.value) ? Parameter(Blob{bytes_}) : bytes_;
  }

 private:
  Parameter parameter_;  // Only its kind and its number are read.
  std::string bytes_;
};

}  // namespace

StagedWrite::StagedWrite(Owner owner, std::stop_token stop)
    : owner_(std::move(owner)), stop_(std::move(stop)) {
  copy_.run_script("PRAGMA journal_mode = OFF; BEGIN");
  create_tables(copy_);
}

void StagedWrite::copy_from(Reader& reader, std::string_view name, std::string_view condition) {
  const Table& table = *std::ranges::find(tables(), name, &Table::name);
  // The limit makes PostgreSQL send the rows a few at a time.
  queries::copy_rows(
      reader, copy_, table,
      fmt::format("WHERE {} = $1 AND ({}) LIMIT $2", table.has("owner") ? "owner" : "$1",
                  condition.empty() ? "1 = 1" : condition),
      {owner_, INT64_MAX});
}

void StagedWrite::apply(Transaction& transaction) const {
  transaction.lock(owner_);
  for (const auto& step : steps_) step(transaction);
}

void StagedWrite::note(std::string_view sql, Parameters parameters) {
  if (stop_.stop_requested()) throw Abandoned();
  if (sql.starts_with("SELECT")) return;
  steps_.emplace_back([statement = std::string(sql),
                       kept = std::vector<KeptParameter>(parameters.begin(), parameters.end())](
                          Transaction& transaction) {
    std::vector<Parameter> views;
    std::ranges::transform(kept, std::back_inserter(views), &KeptParameter::view);
    transaction.enqueue(statement, views);
  });
}

void StagedWrite::query(std::string_view sql, Parameters parameters,
                        const std::function<void(const Row&)>& each) {
  note(sql, parameters);
  copy_.query(sql, parameters, each);
}

std::size_t StagedWrite::execute(std::string_view sql, Parameters parameters) {
  note(sql, parameters);
  return copy_.execute(sql, parameters);
}

void StagedWrite::after_commit(std::function<void()> action) {
  steps_.emplace_back(
      [kept = std::move(action)](Transaction& transaction) { transaction.after_commit(kept); });
}

// The copy is never committed, so what the step leaves for after the commit runs only once.
void StagedWrite::run_step(const std::function<void(Transaction&)>& step) {
  step(copy_);
  steps_.push_back(step);
}

}  // namespace seamline::store
