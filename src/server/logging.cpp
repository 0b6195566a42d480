#include "server/logging.h"

#include <spdlog/sinks/basic_file_sink.h>
#include <spdlog/sinks/stdout_sinks.h>
#include <spdlog/spdlog.h>

#include "base/text.h"

namespace seamline::server {
namespace {

// spdlog carries one text for each line, so the fields follow the message after this byte.
constexpr char kFieldsFollow = '\x1e';
// Only the logger of this name may use that byte: other messages can hold any.
constexpr std::string_view kFieldLogger = "fields";

class LineFormatter final : public spdlog::formatter {
 public:
  explicit LineFormatter(LogFormat format) : format_(format) {}

  void format(const spdlog::details::log_msg& entry, spdlog::memory_buf_t& out) override {
    std::string_view message(entry.payload.data(), entry.payload.size());
    std::string_view fields = "{}";
    if (entry.logger_name == spdlog::string_view_t(kFieldLogger)) {
      fields = message.substr(message.rfind(kFieldsFollow) + 1);
      message.remove_suffix(fields.size() + 1);
    }
    const auto level = spdlog::level::to_string_view(entry.level);
    const std::string line = line_of(std::chrono::floor<Time::duration>(entry.time),
                                     {level.data(), level.size()}, message, fields);
    out.append(line.data(), line.data() + line.size());
  }

  std::unique_ptr<formatter> clone() const override {
    return std::make_unique<LineFormatter>(format_);
  }

 private:
  std::string line_of(Time time, std::string_view level, std::string_view message,
                      std::string_view fields) const {
    const bool has_fields = fields != "{}";
    const std::string shown = text::printable(message);
    if (format_ == LogFormat::text) {
      return fmt::format("{} {}: {} {}\n", format_time(time), level, shown,
                         has_fields ? fields : "");
    }
    std::string line =
        json::Object().set("time", time).set("level", level).set("message", shown).str();
    if (has_fields) line.replace(line.size() - 1, 1, ",").append(fields.substr(1));
    return line + '\n';
  }

  LogFormat format_;
};

void log(spdlog::level::level_enum level, std::string_view message, const json::Object& fields) {
  // A node inside another program, such as the demo, has no log of its own.
  if (const auto logger = spdlog::get(std::string(kFieldLogger))) {
    logger->log(level, "{}{}{}", message, kFieldsFollow, fields.str());
  }
}

}  // namespace

void start_logging(LogFormat format, const std::filesystem::path& file) {
  spdlog::sink_ptr sink = std::make_shared<spdlog::sinks::stderr_sink_mt>();
  if (!file.empty()) sink = std::make_shared<spdlog::sinks::basic_file_sink_mt>(file.string());
  sink->set_formatter(std::make_unique<LineFormatter>(format));
  spdlog::set_default_logger(std::make_shared<spdlog::logger>("", sink));
  spdlog::register_logger(std::make_shared<spdlog::logger>(std::string(kFieldLogger), sink));
}

void log_info(std::string_view message, const json::Object& fields) {
  log(spdlog::level::info, message, fields);
}

void log_error(std::string_view message, const json::Object& fields) {
  log(spdlog::level::err, message, fields);
}

}  // namespace seamline::server
