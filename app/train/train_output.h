#pragma once

#include "app/console/console.h"
#include "app/train/train.h"

#include <mutex>

namespace weedscope {

void printEpoch(const training::EpochResult& result, int epochs, console::Format format);

/// How far one stage of a run is: a bar on a terminal, and lines of JSON if they were asked for. Any thread may advance
/// it.
class StageProgress {
public:
    StageProgress(const TrainOptions& options, std::string stage, std::size_t total, std::size_t done = 0);

    void advance(std::size_t work = 1);

private:
    using Clock = std::chrono::steady_clock;

    bool m_printsLines;
    std::string m_stage;
    std::size_t m_total;
    std::size_t m_done;
    std::size_t m_doneAtStart;
    console::ProgressBar m_bar;
    Clock::time_point m_start = Clock::now();
    Clock::time_point m_lastLine;
    std::mutex m_mutex;
};

} // namespace weedscope
