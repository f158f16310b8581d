#include "ui/compare/chart_pane.h"

#include "ui/charts/chart_view.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/labels.h"

#include <QCheckBox>
#include <QStackedLayout>
#include <QToolButton>

#include <set>

namespace weedscope::ui {

ChartPane::ChartPane(const Comparison& comparison, int kind)
    : m_comparison(comparison)
    , m_choice{kind}
    , m_batches(new QComboBox)
    , m_logX(new QCheckBox(tr("Log x")))
    , m_logY(new QCheckBox(tr("Log y")))
    , m_save(new QToolButton)
    , m_stack(new QStackedLayout)
    , m_view(new ChartView)
    , m_problem(plainLabel({}))
{
    QComboBox* kinds = narrowCombo("chartKinds");
    Choices titles;
    for (const ChartKind& each : chartKinds)
        titles.emplace_back(QCoreApplication::translate("ChartKind", each.title), each.id);
    setChoices(*kinds, titles, chartKinds.at(kind).id);
    kinds->setMaxVisibleItems(chartKinds.size());
    kinds->setAccessibleName(tr("Plot"));
    m_batches->setAccessibleName(tr("Batch size"));
    m_batches->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    m_save->setText(tr("Save…"));
    m_save->setToolTip(tr("Save this plot as PNG or PDF"));
    m_problem->setAlignment(Qt::AlignCenter);
    m_problem->setMargin(24);
    m_problem->setBackgroundRole(QPalette::Base);
    m_problem->setAutoFillBackground(true);
    m_view->setMinimumSize(240, 220);

    auto* choices = new QHBoxLayout;
    choices->addWidget(kinds, 1);
    for (QWidget* widget : std::initializer_list<QWidget*>{m_batches, m_logX, m_logY, m_save})
        choices->addWidget(widget);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->addLayout(choices);
    layout->addLayout(m_stack, 1);
    m_stack->addWidget(m_view);
    m_stack->addWidget(m_problem);

    connect(kinds, &QComboBox::activated, this, [this](int chosen) {
        m_choice = {chosen, m_choice.batch};
        refresh();
    });
    connect(m_batches, &QComboBox::activated, this, [this] {
        m_choice.batch = m_batches->currentData().toInt();
        refresh();
    });
    for (const auto& [box, axis] : {std::pair(m_logX, &m_choice.logX), {m_logY, &m_choice.logY}})
        connect(box, &QCheckBox::clicked, this, [this, chosen = axis](bool logarithmic) {
            *chosen = logarithmic;
            refresh();
        });
    connect(m_save, &QToolButton::clicked, this, &ChartPane::saveWanted);
}

void ChartPane::refresh()
{
    std::set<int> sizes;
    for (const Series& series : m_comparison)
        for (const Measurement& row : series.rows)
            sizes.insert(row.batch);
    Choices batches = {{tr("Largest"), 0}};
    for (const int size : sizes)
        batches.emplace_back(tr("Batch %1").arg(size), size);
    setChoices(*m_batches, batches, m_choice.batch);
    m_choice.batch = m_batches->currentData().toInt();
    m_batches->setVisible(chartKinds.at(m_choice.kind).ofOneBatch);

    Chart chart = chartOf(m_comparison, m_choice);
    const bool empty = chart.curves.empty();
    m_logX->setChecked(chart.hasBars() ? chart.logY : chart.logX);
    m_logY->setChecked(!chart.hasBars() && chart.logY);
    m_logX->setEnabled(!empty && chart.style != Chart::Style::StackedBars);
    m_logY->setEnabled(!empty && !chart.hasBars());
    m_save->setEnabled(!empty);
    m_problem->setText(chart.problem);
    m_stack->setCurrentIndex(empty ? 1 : 0);
    m_view->setChart(std::move(chart), Ink::of(palette()));
}

void ChartPane::changeEvent(QEvent* event)
{
    if (event->type() == QEvent::PaletteChange)
        refresh();
}

} // namespace weedscope::ui
