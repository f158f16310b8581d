#pragma once

#include "ui/session/jobs.h"
#include "ui/session/lane.h"
#include "ui/session/session.h"

namespace weedscope::ui {

/// The runs that fill the session's project, one after another.
class Runner : public QObject {
    Q_OBJECT

public:
    /// Photos that are added while no project is open get a new one in `projectFolder`.
    Runner(Session& session, const Jobs& jobs, std::filesystem::path projectFolder);

    /// Other work that is added to it takes its turn with the runs.
    [[nodiscard]] Lane& lane() { return m_lane; }
    [[nodiscard]] bool isRunning() const { return m_lane.isBusy(); }
    /// The last run that stopped early, unless a later one has done its work.
    [[nodiscard]] const StoredRun* interrupted() const;

    /// Names the photos that the project lacks, and then calls `then` unless it was cancelled.
    void add(const Paths& paths, const RunChoice& choice, std::function<void()> then = {});
    /// Everything that the project was given, new photos in its folders included.
    /// With `keepTiles`, those that are cut into tiles or plants are cut so again.
    void classifyAll(const RunChoice& choice, bool keepTiles = false);
    void classifyOnly(const Paths& paths, const RunChoice& choice);
    /// With the model and tiles that the interrupted run had.
    void continueRun(const std::string& engine);
    void cancel();

    [[nodiscard]] std::filesystem::path unusedProjectFile(const std::string& name) const;

private:
    struct Waiting {
        RunRequest request;
        std::function<void()> then;
    };

    void queue(RunRequest request, std::function<void()> then = {});
    void startNext();
    Lane::News work(const Waiting& run, const Progress& progress);
    void started(const std::filesystem::path& project);

    Session& m_session;
    const Jobs& m_jobs;
    std::filesystem::path m_projectFolder;
    std::deque<Waiting> m_waiting;
    /// What was to follow a cancelled run, and does when that is continued.
    std::deque<Waiting> m_paused;
    std::function<void()> m_pausedThen;
    /// Last, so that its work ends before the rest goes.
    Lane m_lane;
};

} // namespace weedscope::ui
