#include "app/train/train_output.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

namespace weedscope {

using namespace console;

void printEpoch(const training::EpochResult& result, int epochs, Format format)
{
    const bool first = result.epoch == 1;
    const Json row = {{"epoch", result.epoch},
                      {"epochs", epochs},
                      {"loss", result.loss},
                      {"training_accuracy", result.trainingAccuracy},
                      {"validation_accuracy", result.validationAccuracy}};
    if (format == Format::Json) {
        print(jsonText(row) + '\n');
    } else if (format == Format::Csv) {
        const std::string text = csvText(Json::array({row}));
        print(first ? text : text.substr(text.find('\n') + 1));
    } else {
        const std::vector<int> widths = {-5, -7, -8, -10};
        print((first ? tableLine({"Epoch", "Loss", "Training", "Validation"}, widths) : "") +
              tableLine({std::to_string(result.epoch), fmt::format("{:.4f}", result.loss),
                         percent(result.trainingAccuracy), percent(result.validationAccuracy)},
                        widths));
    }
}

StageProgress::StageProgress(const TrainOptions& options, std::string stage, std::size_t total, std::size_t done)
    : m_printsLines(options.printsProgress)
    , m_stage(std::move(stage))
    , m_total(total)
    , m_done(done)
    , m_doneAtStart(done)
    , m_bar(m_stage, total, done)
{
    advance(0);
}

void StageProgress::advance(std::size_t work)
{
    const std::scoped_lock lock(m_mutex);
    m_bar.advance(work);
    m_done += work;
    const Clock::time_point now = Clock::now();
    if (!m_printsLines || now - m_lastLine < std::chrono::milliseconds(250))
        return;
    m_lastLine = now;
    Json line = {{"stage", m_stage},
                 {"done", static_cast<double>(m_done) / static_cast<double>(m_total)},
                 {"seconds_left", nullptr}};
    if (m_done > m_doneAtStart)
        line["seconds_left"] =
            std::lround(std::chrono::duration<double>(now - m_start).count() * static_cast<double>(m_total - m_done) /
                        static_cast<double>(m_done - m_doneAtStart));
    print(jsonText(line) + '\n');
}

} // namespace weedscope
