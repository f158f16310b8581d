#include "ui/live/counts_view.h"

#include "ui/plots/sightings.h"

#include <QHeaderView>

namespace weedscope::ui {

CountsView::CountsView(const Watcher& watcher)
{
    setObjectName("liveCounts");
    setAccessibleName(tr("Running counts"));
    setToolTip(tr("A plant that is followed from frame to frame counts once"));
    setHeaderLabels({tr("Seen since the start"), tr("Count")});
    setRootIsDecorated(false);
    setSelectionMode(NoSelection);
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    setMinimumHeight(4 * fontMetrics().height());
    header()->setStretchLastSection(false);
    header()->setSectionResizeMode(0, QHeaderView::Stretch);
    header()->setSectionResizeMode(1, QHeaderView::ResizeToContents);
    connect(&watcher, &Watcher::started, this, &QTreeWidget::clear);
    connect(&watcher, &Watcher::reported, this,
            [this, &watcher](const WatchStatus& status) { showCounts(status.counts, watcher.classes()); });
}

void CountsView::showCounts(const PlantCounts& counts, const std::vector<std::string>& classes)
{
    std::vector<int> labels;
    for (int label = 0; label < std::ssize(counts.sure); ++label)
        if (counts.sure[label] > 0)
            labels.push_back(label);
    std::ranges::stable_sort(labels, std::greater(), [&](int label) { return counts.sure[label]; });

    // The rows are written over rather than made anew, so that the list stays where it was scrolled to.
    int rows = 0;
    const auto addRow = [&](const QString& name, std::int64_t count, const QColor& colour) {
        QTreeWidgetItem* item = rows < topLevelItemCount() ? topLevelItem(rows) : new QTreeWidgetItem(this);
        item->setData(0, Qt::DecorationRole, colour);
        item->setText(0, name);
        item->setText(1, QLocale().toString(static_cast<qlonglong>(count)));
        item->setTextAlignment(1, Qt::AlignRight | Qt::AlignVCenter);
        ++rows;
    };
    for (const int label : labels)
        addRow(toQt(classes[label]), counts.sure[label], colourOfClass(classes, label));
    if (counts.unsure > 0)
        addRow(tr("Unsure"), counts.unsure, Qt::transparent);
    while (topLevelItemCount() > rows)
        delete topLevelItem(rows);
}

} // namespace weedscope::ui
