#pragma once

#include "storage/bench/comparison.h"

#include <QTableView>

class QStandardItemModel;

namespace weedscope::ui {

/// A row for each measurement, which sorts by any column.
class ResultsTable : public QTableView {
    Q_OBJECT

public:
    ResultsTable();

    void setComparison(const Comparison& comparison);
    /// Without the published ones.
    [[nodiscard]] Measurements selected() const;

private:
    QStandardItemModel* m_model;
    Measurements m_rows;
};

} // namespace weedscope::ui
