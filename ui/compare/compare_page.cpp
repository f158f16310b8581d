#include "ui/compare/compare_page.h"

#include "engine/bench/published.h"
#include "storage/bench/benches.h"
#include "ui/compare/bench_form.h"
#include "ui/compare/chart_pane.h"
#include "ui/compare/power_dialogs.h"
#include "ui/compare/results_table.h"
#include "ui/session/paths.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/labels.h"

#include <QBoxLayout>
#include <QCheckBox>
#include <QDateTime>
#include <QFileDialog>
#include <QMenu>
#include <QMessageBox>
#include <QPushButton>
#include <QSettings>
#include <QSplitter>

namespace weedscope::ui {

ComparePage::ComparePage(Workspace& workspace, ModelList& models, QSettings& settings)
    : m_workspace(workspace)
    , m_settings(settings)
    , m_benches(narrowCombo("benches"))
    , m_published(new QCheckBox(tr("&Published figures")))
    , m_table(new ResultsTable)
    , m_note(plainLabel({}))
{
    auto* charts = new QWidget;
    auto* sides = new QHBoxLayout(charts);
    sides->setContentsMargins({});
    sides->setSpacing(12);
    for (int side = 0; side < std::ssize(m_panes); ++side) {
        ChartPane* pane = m_panes[side] = new ChartPane(m_comparison, side);
        sides->addWidget(pane, 1);
        connect(pane, &ChartPane::saveWanted, this,
                [this, pane] { askToExport(comparisonKinds.back(), pane->choice()); });
    }
    auto* rows = new QSplitter(Qt::Vertical);
    rows->setObjectName("compareRows");
    rows->addWidget(charts);
    rows->addWidget(m_table);
    rows->setSizes({640, 320});
    m_note->setObjectName("benchNote");

    auto* results = new QVBoxLayout;
    results->addLayout(makeTopRow());
    results->addWidget(rows, 1);
    results->addWidget(m_note);
    auto* form = new BenchForm(workspace, models, settings);
    form->layout()->setContentsMargins(0, 0, 6, 0);
    form->setFixedWidth(std::max(form->minimumSizeHint().width(), 17 * fontMetrics().height()));
    auto* layout = new QHBoxLayout(this);
    layout->addWidget(form);
    layout->addLayout(results, 1);
    setFocusProxy(m_table);

    connect(&workspace.session, &Session::surveyChanged, this, &ComparePage::reload);
    connect(&workspace.bencher, &Bencher::measured, this, [this] {
        m_benches->setCurrentIndex(0);
        reload();
    });
    connect(&workspace.bencher, &Bencher::checked, this, &ComparePage::showCheck);
    showResults();
}

QLayout* ComparePage::makeTopRow()
{
    m_benches->setAccessibleName(tr("Results to show"));
    connect(m_benches, &QComboBox::activated, this, &ComparePage::reload);
    m_published->setObjectName("published");
    m_published->setToolTip(Qt::convertFromPlainText(tr("From %1.").arg(publishedSource), Qt::WhiteSpaceNormal));
    m_published->setChecked(m_settings.value("bench/published").toBool());
    connect(m_published, &QCheckBox::toggled, this, [this](bool shown) {
        m_settings.setValue("bench/published", shown);
        showResults();
    });

    auto* remove = new QPushButton(tr("Remove"));
    m_remove = remove;
    remove->setObjectName("removeBench");
    remove->setToolTip(tr("Take the chosen bench out of the project; Undo brings it back"));
    connect(remove, &QPushButton::clicked, this, [this] {
        m_workspace.session.apply(tr("remove a bench"), [this](const Project& project) {
            return edit(project, [&] { removeBench(project, chosenBench()); });
        });
    });
    auto* merge = new QPushButton(tr("Merge…"));
    merge->setToolTip(tr("Copy in the results of another machine's project"));
    connect(merge, &QPushButton::clicked, this, [this] {
        for (const QString& file : QFileDialog::getOpenFileNames(this, tr("Merge the results of other projects"),
                                                                 folder(), tr("weedscope projects (*.weedscope)")))
            m_workspace.bencher.merge(toPath(file));
    });
    auto* wall = new QPushButton(tr("&Wall meter"));
    wall->setMenu(new QMenu(wall));
    wall->menu()
        ->addAction(tr("&Type in the watts of the selected results…"), this, &ComparePage::askToEnterWatts)
        ->setObjectName("enterWatts");
    wall->menu()->addAction(tr("&Import its log…"), this, [this] {
        Measurements measurements;
        if (m_workspace.session.attempt([&] {
                measurements = chosenBench() == 0 ? allMeasurementsOf(*m_workspace.session.project()) : m_measurements;
            }))
            askForWallLog(m_workspace.bencher, measurements, folder(), this);
    });
    auto* exports = new QPushButton(tr("E&xport"));
    exports->setMenu(new QMenu(exports));
    for (const ComparisonKind& kind : std::span(comparisonKinds).first(comparisonKinds.size() - 1))
        exports->menu()
            ->addAction(QCoreApplication::translate("ComparisonKind", kind.title) + "…", this,
                        [this, &kind] { askToExport(kind, m_panes[0]->choice()); })
            ->setObjectName(QString("compareAs_") + kind.id);
    m_needResults = {m_benches, wall, exports};

    auto* row = new QHBoxLayout;
    row->addWidget(m_benches, 2);
    row->addWidget(remove);
    row->addWidget(m_published);
    row->addStretch(1);
    for (QWidget* widget : {merge, wall, exports})
        row->addWidget(widget);
    return row;
}

std::int64_t ComparePage::chosenBench() const
{
    return m_benches->currentData().toLongLong();
}

QString ComparePage::folder() const
{
    const QString last = m_settings.value("exportFolder").toString();
    return QFileInfo(last).isDir() ? last : toText(m_workspace.session.file().parent_path());
}

void ComparePage::showEvent(QShowEvent* /*event*/)
{
    reload();
}

void ComparePage::reload()
{
    if (!isVisible())
        return;
    Choices benches = {{tr("The latest result of each"), qint64{0}}};
    Measurements measurements;
    if (const Project* project = m_workspace.session.project()) {
        m_workspace.session.attempt([&] {
            for (const StoredBench& bench : benchesOf(*project))
                benches.insert(
                    1,
                    {tr("Bench %1: %2, %3")
                         .arg(QString::number(bench.number), toQt(bench.machine),
                              QLocale().toString(QDateTime::fromString(toQt(bench.started), Qt::ISODate).toLocalTime(),
                                                 "d MMM yyyy HH:mm")),
                     qint64{bench.number}});
            setChoices(*m_benches, benches, m_benches->currentData());
            measurements = measurementsOf(*project, chosenBench());
        });
    } else {
        setChoices(*m_benches, benches, {});
    }
    m_remove->setEnabled(chosenBench() != 0);
    // A chart that is zoomed stays so unless its results have changed.
    if (measurements != m_measurements) {
        m_measurements = std::move(measurements);
        showResults();
    }
}

void ComparePage::showResults()
{
    m_comparison = comparisonOf(m_measurements, m_published->isChecked());
    for (ChartPane* pane : m_panes)
        pane->refresh();
    m_table->setComparison(m_comparison);
    for (QWidget* widget : m_needResults)
        widget->setEnabled(!m_measurements.empty());
    const std::vector<std::string> cautions = cautionsOn(m_comparison);
    m_note->setText(m_measurements.empty()
                        ? tr("Tick what to compare, and press Run the bench. The results are saved in the project.")
                        : toQt(cautions.empty() ? notesOn(m_comparison).front() : cautions.back()));
}

void ComparePage::askToEnterWatts()
{
    if (const Measurements selected = m_table->selected(); selected.empty())
        Q_EMIT m_workspace.session.failed(
            tr("First select, in the table, the results during which you read the meter."));
    else
        askForWatts(m_workspace.session, selected, this);
}

void ComparePage::askToExport(const ComparisonKind& kind, const ChartChoice& chart)
{
    if (m_workspace.session.project() == nullptr) {
        Q_EMIT m_workspace.session.failed(tr("Run the bench, or open a project, before saving a plot."));
        return;
    }
    const bool isPlot = &kind == &comparisonKinds.back();
    QFileDialog dialog(this, tr("Export the comparison"), folder(),
                       isPlot ? tr("PNG picture (*.png);;PDF (*.pdf)")
                              : QString("%1 (*.%2)").arg(QString(kind.extension).toUpper(), kind.extension));
    dialog.setAcceptMode(QFileDialog::AcceptSave);
    dialog.setDefaultSuffix(kind.extension);
    dialog.selectFile(toText(m_workspace.session.file().stem()) + '-' +
                      (isPlot                                                 ? chartKinds.at(chart.kind).id
                       : QStringList{"pdf", "csv", "latex"}.contains(kind.id) ? "bench"
                                                                              : kind.id));
    connect(&dialog, &QFileDialog::filterSelected, &dialog,
            [&dialog](const QString& filter) { dialog.setDefaultSuffix(filter.section("*.", -1).chopped(1)); });
    if (dialog.exec() != QDialog::Accepted)
        return;
    const QString file = dialog.selectedFiles().value(0);
    m_settings.setValue("exportFolder", QFileInfo(file).path());
    m_workspace.bencher.exportComparison({m_comparison, kind.id, toPath(file), chart});
}

void ComparePage::showCheck(bool allEqual, const QString& verdicts, const QString& details)
{
    auto* box = new QMessageBox(allEqual ? QMessageBox::Information : QMessageBox::Critical,
                                tr("Check against the reference"), verdicts, QMessageBox::Ok, this);
    box->setTextFormat(Qt::PlainText);
    box->setDetailedText(details);
    box->setAttribute(Qt::WA_DeleteOnClose);
    box->open();
}

} // namespace weedscope::ui
