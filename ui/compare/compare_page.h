#pragma once

#include "ui/session/workspace.h"

#include <QWidget>

class QCheckBox;
class QComboBox;
class QLabel;
class QSettings;

namespace weedscope::ui {

class ChartPane;
class ModelList;
class ResultsTable;

/// The bench's form, beside its results as two charts and a table.
class ComparePage : public QWidget {
    Q_OBJECT

public:
    ComparePage(Workspace& workspace, ModelList& models, QSettings& settings);

    [[nodiscard]] const Comparison& comparison() const { return m_comparison; }

protected:
    void showEvent(QShowEvent* event) override;

private:
    QLayout* makeTopRow();
    void reload();
    void showResults();
    void askToExport(const ComparisonKind& kind, const ChartChoice& chart);
    void askToEnterWatts();
    void showCheck(bool allEqual, const QString& verdicts, const QString& details);
    [[nodiscard]] std::int64_t chosenBench() const;
    [[nodiscard]] QString folder() const;

    Workspace& m_workspace;
    QSettings& m_settings;
    Measurements m_measurements;
    Comparison m_comparison;
    QComboBox* m_benches;
    QCheckBox* m_published;
    QList<QWidget*> m_needResults;
    QWidget* m_remove = nullptr;
    std::array<ChartPane*, 2> m_panes{};
    ResultsTable* m_table;
    QLabel* m_note;
};

} // namespace weedscope::ui
