#pragma once

#include <deque>
#include <string>
#include <vector>

#include "store/database.h"

struct pg_result;

// Values travel in PostgreSQL's binary format both ways.
namespace seamline::store {

// Parameters as libpq takes them. It points into them, and into itself.
struct PostgresParameters {
  PostgresParameters(std::string_view sql, Parameters parameters);
  PostgresParameters(const PostgresParameters&) = delete;
  PostgresParameters& operator=(const PostgresParameters&) = delete;

  std::vector<unsigned> types;
  std::vector<const char*> values;
  std::vector<int> lengths;
  std::vector<int> formats;

 private:
  void add(unsigned type, std::string_view bytes);

  std::deque<std::string> converted_;
};

// Returns how many rows there were.
int each_row(const pg_result& answer, const std::function<void(const Row&)>& each);

}  // namespace seamline::store
