#pragma once

#include "ui/session/bencher.h"
#include "ui/session/engine_list.h"
#include "ui/session/records_model.h"

namespace weedscope::ui {

/// All that the window shows and commands.
struct Workspace {
    Workspace(Jobs given, const std::filesystem::path& projectFolder)
        : jobs(boards.around(std::move(given)))
        , runner(session, jobs, projectFolder)
    {
        QObject::connect(&runner.lane(), &Lane::busyChanged, &records,
                         [this] { records.holdOrder(runner.isRunning()); });
        QObject::connect(&boards, &Boards::noted, &session, &Session::noted);
        QObject::connect(&boards, &Boards::failed, &session, &Session::failed);
    }

    [[nodiscard]] const Survey& survey() const { return session.survey(); }

    Boards boards;
    Jobs jobs;
    Session session;
    RecordsModel records{session};
    Runner runner;
    Errands errands{session, runner, jobs};
    Bencher bencher{session, runner, errands, jobs.bench};
    EngineList engines{boards};
};

} // namespace weedscope::ui
