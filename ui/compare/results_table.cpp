#include "ui/compare/results_table.h"

#include "ui/plots/drawing.h"

#include <QHeaderView>
#include <QScrollBar>
#include <QStandardItemModel>
#include <QTextDocument>

namespace weedscope::ui {
namespace {

constexpr int sortRole = Qt::UserRole;

QStandardItem* cell(const QString& text, const QVariant& order, const QString& tip = {})
{
    auto* item = new QStandardItem(text);
    item->setData(order, sortRole);
    item->setToolTip(tip.isEmpty() ? tip : Qt::convertFromPlainText(tip, Qt::WhiteSpaceNormal));
    if (order.typeId() != QMetaType::QString)
        item->setTextAlignment(Qt::AlignRight | Qt::AlignVCenter);
    return item;
}

QStandardItem* textCell(const QString& text, const QString& tip = {})
{
    return cell(text, text, tip);
}

QString conditionsOf(const Measurement& row)
{
    QStringList lines = {toQt(row.machine) + ": " + toQt(row.system),
                         ResultsTable::tr("Driver: %1").arg(toQt(row.driver)),
                         ResultsTable::tr("Bench %1, %L2 timed batches").arg(row.bench).arg(row.samples)};
    if (row.clockMhz)
        lines << ResultsTable::tr("Clock: %L1 MHz").arg(qRound(*row.clockMhz));
    if (row.celsius)
        lines << ResultsTable::tr("Temperature: %L1 °C").arg(qRound(*row.celsius));
    return lines.join('\n');
}

} // namespace

ResultsTable::ResultsTable() : m_model(new QStandardItemModel(this))
{
    QStringList headings = {tr("Device"), tr("Batch")};
    for (const FigureColumn& column : figureColumns())
        headings << column.heading;
    m_model->setHorizontalHeaderLabels(headings << tr("Accuracy") << tr("Exact") << tr("Time") << tr("Power"));
    m_model->setSortRole(sortRole);
    setModel(m_model);
    // The origin of the watts stays in view with them.
    const auto firstOfPower =
        std::ranges::find_if(figureColumns(), &FigureColumn::needsPower) - figureColumns().begin();
    horizontalHeader()->moveSection(m_model->columnCount() - 1, static_cast<int>(firstOfPower) + 3);
    setAccessibleName(tr("Bench results"));
    setEditTriggers(NoEditTriggers);
    setSelectionBehavior(SelectRows);
    setHorizontalScrollMode(ScrollPerPixel);
    setTabKeyNavigation(false);
    setAlternatingRowColors(true);
    setShowGrid(false);
    setWordWrap(false);
    setTextElideMode(Qt::ElideMiddle);
    verticalHeader()->hide();
    verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 5);
    horizontalHeader()->setHighlightSections(false);
    horizontalHeader()->setStretchLastSection(true);
    horizontalHeader()->setSortIndicator(-1, Qt::AscendingOrder);
    setSortingEnabled(true);
}

void ResultsTable::setComparison(const Comparison& comparison)
{
    const int scrolled = verticalScrollBar()->value();
    m_model->setRowCount(0);
    m_rows.clear();
    for (const Series& series : comparison) {
        for (const Measurement& row : series.rows) {
            const QString about = toQt(series.name + '\n' + series.details()) +
                                  (series.isPublished() ? QString() : '\n' + conditionsOf(row));
            QList<QStandardItem*> cells = {cell(toQt(series.name), static_cast<int>(m_rows.size()), about),
                                           cell(QString::number(row.batch), row.batch)};
            cells[0]->setTextAlignment(Qt::AlignLeft | Qt::AlignVCenter);
            for (const FigureColumn& column : figureColumns())
                cells << cell(toQt(figureText(column.figure(row))),
                              column.figure(row).value_or(Estimate{qInf()}).value);
            cells << cell(percentText(row.accuracy), row.accuracy.value_or(0), toQt(row.labels))
                  << textCell(!row.equalsReference   ? "–"
                              : *row.equalsReference ? tr("yes")
                                                     : tr("NO"),
                              tr("Whether the scores of every timed batch equal the reference's"))
                  << textCell(nameOf(row.timeOrigin), toQt(row.timeScope))
                  << textCell(toQt(powerOriginText(row.power)), toQt(row.power.meter + row.power.reason));
            QFont style = font();
            style.setItalic(series.isPublished());
            for (QStandardItem* item : cells)
                item->setFont(style);
            m_model->appendRow(cells);
            m_rows.push_back(row);
        }
    }
    const bool hasPower =
        std::ranges::any_of(m_rows, [](const Measurement& row) { return row.power.watts.has_value(); });
    for (int column = 0; column < std::ssize(figureColumns()); ++column)
        setColumnHidden(column + 2, figureColumns()[column].needsPower && !hasPower);
    m_model->sort(horizontalHeader()->sortIndicatorSection(), horizontalHeader()->sortIndicatorOrder());
    resizeColumnsToContents();
    for (int column = 1; column < m_model->columnCount(); ++column)
        setColumnWidth(column, columnWidth(column) + 8);
    setColumnWidth(0, std::min(columnWidth(0), 22 * fontMetrics().height()));
    verticalScrollBar()->setValue(scrolled);
}

Measurements ResultsTable::selected() const
{
    Measurements rows;
    for (const QModelIndex& index : selectionModel()->selectedRows())
        if (const Measurement& row = m_rows[index.data(sortRole).toInt()]; row.timeOrigin != Origin::Published)
            rows.push_back(row);
    return rows;
}

} // namespace weedscope::ui
