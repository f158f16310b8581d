#pragma once

#include "ui/session/workspace.h"

#include <QWidget>

#include <array>

class QComboBox;

namespace weedscope::ui {

class ReliabilityPane;
class RunScore;

/// How right the shown run is, and beside it the compared one or else its reliability.
class EvaluatePage : public QWidget {
    Q_OBJECT

public:
    EvaluatePage(Workspace& workspace, const QList<QAction*>& importLabels);

Q_SIGNALS:
    /// The filter now holds the photos of a cell or of a kind of error.
    void photosWanted();

protected:
    void showEvent(QShowEvent* event) override;

private:
    void refresh();
    [[nodiscard]] Truth truth() const;

    Workspace& m_workspace;
    QComboBox* m_truth;
    QComboBox* m_shares;
    QWidget* m_noTruth;
    ReliabilityPane* m_reliability;
    std::array<RunScore*, 2> m_scores{};
};

} // namespace weedscope::ui
