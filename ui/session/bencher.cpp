#include "ui/session/bencher.h"

#include "storage/bench/benches.h"
#include "storage/bench/wall_power.h"
#include "ui/session/need_project.h"

namespace weedscope::ui {

namespace fs = std::filesystem;

Bencher::Bencher(Session& session, Runner& runner, Errands& errands, BenchJobs jobs)
    : m_session(session)
    , m_runner(runner)
    , m_errands(errands)
    , m_jobs(std::move(jobs))
{
}

Bencher::~Bencher()
{
    for (Lane* lane : {&m_runner.lane(), &m_errands.lane()}) {
        const QSignalBlocker quiet(lane);
        lane->abandon();
    }
}

bool Bencher::needProject()
{
    return ui::needProject(m_session, m_runner, "devices");
}

void Bencher::bench(BenchRequest request)
{
    if (!needProject())
        return;
    request.project = m_session.file();
    m_runner.lane().add(tr("Measuring"), [this, request](const Progress& progress) -> Lane::News {
        int results = 0;
        std::vector<std::string> messages;
        std::vector<Failure> failures;
        const BenchListener listener{
            [&](const Measurement& measurement) {
                ++results;
                const std::string warning = tr("The scores of %1 differ from the reference's. Check it to see where.")
                                                .arg(toQt(measurement.device))
                                                .toStdString();
                if (measurement.equalsReference == false && std::ranges::find(messages, warning) == messages.end())
                    messages.push_back(warning);
                m_runner.lane().post([this] { Q_EMIT measured(); });
            },
            [&](const std::string& engine, const std::string& model, const std::string& reason) {
                messages.push_back(tr("%1 on %2: %3").arg(toQt(model), toQt(engine), toQt(reason)).toStdString());
            },
            [&](const Failure& failure) { failures.push_back(failure); }};
        QString status;
        try {
            m_jobs.bench(request, listener, progress);
            status = tr("Measured %Ln result(s).", nullptr, results);
        } catch (const Cancelled&) {
            status = tr("Stopped after %Ln result(s), which are kept.", nullptr, results);
        }
        return [=, this] {
            Q_EMIT m_session.noted(status);
            m_session.remark(messages, failures);
        };
    });
}

void Bencher::check(const std::vector<CheckRequest>& requests)
{
    m_runner.lane().add(tr("Checking"), [this, requests](const Progress& progress) -> Lane::News {
        bool allEqual = true;
        QStringList verdicts;
        QStringList details;
        for (const CheckRequest& request : requests) {
            progress.at(verdicts.size(), requests.size());
            try {
                const Check check = m_jobs.check(request, {{}, progress.stop}).check;
                allEqual &= !check.difference;
                verdicts << tr("%1: %2").arg(toQt(fs::path(request.model).stem().native()), toQt(check.verdict()));
                details << toQt(check.device);
                for (const Check::LayerCount& layer : check.layers)
                    details << tr("    %1: %2 (%L3 equal values)")
                                   .arg(toQt(layer.name), check.stateOf(layer))
                                   .arg(layer.equalValues);
            } catch (const Cancelled&) {
                throw;
            } catch (const Error& error) {
                allEqual = false;
                verdicts << tr("%1 could not be checked: %2").arg(toQt(request.engine), toQt(error.what()));
            }
        }
        return [=, this] { Q_EMIT checked(allEqual, verdicts.join("\n\n"), details.join('\n')); };
    });
}

void Bencher::merge(const fs::path& other)
{
    if (!needProject())
        return;
    m_errands.lane().add(tr("Merging"), [=, this, project = m_session.file()](const Progress& /*progress*/) {
        return [this, merged = mergeBenches(Project(project), other)] {
            m_session.adopt(tr("merge bench results"), merged.edit);
            Q_EMIT m_session.noted(tr("Results added: %L1. Here already: %L2.").arg(merged.added).arg(merged.known));
        };
    });
}

void Bencher::importWallLog(const Measurements& measurements, const fs::path& file, std::optional<int> utcOffset,
                            const std::string& start)
{
    m_errands.lane().add(tr("Reading the log"), [=, this, project = m_session.file()](const Progress& /*progress*/) {
        return [this, logged = weedscope::importWallLog(Project(project), measurements, file, {{}, utcOffset, start})] {
            m_session.adopt(tr("import a wall meter's log"), logged.edit);
            Q_EMIT m_session.noted(tr("Results that got their watts from the log: %L1.").arg(logged.measurements));
            m_session.remark(logged.messages);
        };
    });
}

void Bencher::exportComparison(const ComparisonExport& request)
{
    m_session.attempt([&] {
        m_errands.lane().add(tr("Exporting"), [this, write = prepare(request), out = request.out,
                                               project = m_session.file()](const Progress& progress) {
            write(Project(project), progress);
            return [this, out] { Q_EMIT m_errands.exported(out); };
        });
    });
}

} // namespace weedscope::ui
