#pragma once

#include "ui/report/comparison_export.h"
#include "ui/session/bench_jobs.h"
#include "ui/session/errands.h"

namespace weedscope::ui {

/// The work of the Compare page. A bench takes its turn with the runs, so that none disturbs its times.
class Bencher : public QObject {
    Q_OBJECT

public:
    Bencher(Session& session, Runner& runner, Errands& errands, BenchJobs jobs);
    /// Its work lives in the lanes of the others, which outlast it.
    ~Bencher() override;

    void bench(BenchRequest request);
    void check(const std::vector<CheckRequest>& requests);
    void merge(const std::filesystem::path& other);
    void importWallLog(const Measurements& measurements, const std::filesystem::path& file,
                       std::optional<int> utcOffset, const std::string& start);
    void exportComparison(const ComparisonExport& request);

Q_SIGNALS:
    void measured();
    /// A sentence for each engine and model, and their layers.
    void checked(bool allEqual, const QString& verdicts, const QString& details);

private:
    /// Makes one if none is open.
    bool needProject();

    Session& m_session;
    Runner& m_runner;
    Errands& m_errands;
    BenchJobs m_jobs;
};

} // namespace weedscope::ui
