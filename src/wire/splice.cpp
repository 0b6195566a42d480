#include "wire/splice.h"

#include <algorithm>
#include <stdexcept>

#include "base/json_writer.h"

namespace seamline::wire {

void Splice::note(std::string_view bytes, std::size_t insert_begin) {
  changes_.push_back({static_cast<std::size_t>(bytes.data() - source_.data()), bytes.size(),
                      insert_begin, inserted_.size()});
}

void Splice::replace(std::string_view bytes, std::string_view json) {
  const std::size_t begin = inserted_.size();
  inserted_ += json;
  note(bytes, begin);
}

void Splice::replace_text(std::string_view bytes, std::string_view text) {
  const std::size_t begin = inserted_.size();
  json::append_escaped(inserted_, text);
  note(bytes, begin);
}

std::size_t Splice::retain(json::Value container, const std::function<bool(json::Value)>& keeps) {
  if (container.size() == 0) return 0;
  const char* const inside = container.raw().data() + 1;
  const char* begin = inside;
  std::size_t kept = 0;
  for (const json::Value child : container) {
    // With the comma and the key before it.
    const std::string_view extent(begin, child.raw().data() + child.raw().size());
    if (!keeps(child)) {
      replace(extent, {});
    } else if (kept++ == 0 && begin != inside) {
      replace(extent.substr(0, extent.find(',') + 1), {});
    }
    begin = extent.data() + extent.size();
  }
  if (kept == 0) flipped_.insert(container.raw().data());
  return kept;
}

bool Splice::has_children(json::Value container) const {
  return (container.size() > 0) != flipped_.contains(container.raw().data());
}

void Splice::append(json::Value container, std::string_view json) {
  const std::string_view raw = container.raw();
  const std::string_view end = raw.substr(raw.size() - 1, 0);
  if (has_children(container)) {
    replace(end, ",");
  } else if (flipped_.erase(raw.data()) == 0) {
    flipped_.insert(raw.data());
  }
  replace(end, json);
}

void Splice::prepend(json::Value container, std::string_view json) {
  const std::string_view start = container.raw().substr(1, 0);
  replace(start, json);
  if (has_children(container)) replace(start, ",");
}

void Splice::set(json::Value object, std::string_view key, std::string_view json) {
  if (const json::Value member = object[key]; member.exists()) {
    replace(member.raw(), json);
  } else {
    append(object, json::quote(key).append(":").append(json));
  }
}

void Splice::add(const Splice& inner) {
  for (const Change& change : inner.changes_) {
    replace(inner.source_.substr(change.offset, change.erase),
            std::string_view(inner.inserted_)
                .substr(change.insert_begin, change.insert_end - change.insert_begin));
  }
}

void Splice::sort() {
  // What is inserted at a place goes before what is replaced there.
  const auto place = [](const Change& change) {
    return std::pair(change.offset, change.erase > 0);
  };
  if (!std::ranges::is_sorted(changes_, {}, place)) std::ranges::stable_sort(changes_, {}, place);
  const auto overlap = [](const Change& first, const Change& next) {
    return next.offset < first.offset + first.erase;
  };
  if (std::ranges::adjacent_find(changes_, overlap) != changes_.end())
    throw std::logic_error("two changes to a JSON text overlap");
}

std::vector<history::Edit> Splice::edits() {
  sort();
  std::vector<history::Edit> edits;
  edits.reserve(changes_.size());
  for (const Change& change : changes_) {
    edits.push_back(
        {change.offset, change.erase,
         inserted_.substr(change.insert_begin, change.insert_end - change.insert_begin)});
  }
  return edits;
}

std::string Splice::str() {
  sort();
  std::string result;
  result.reserve(source_.size() + inserted_.size());
  std::size_t copied = 0;
  for (const Change& change : changes_) {
    result.append(source_.substr(copied, change.offset - copied));
    result.append(inserted_, change.insert_begin, change.insert_end - change.insert_begin);
    copied = change.offset + change.erase;
  }
  result.append(source_.substr(copied));
  return result;
}

}  // namespace seamline::wire
