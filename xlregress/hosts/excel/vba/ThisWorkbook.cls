Option Explicit

Private WithEvents host As Application

Private Sub Workbook_Open()
    Dim book As Workbook

    Set host = Application
    For Each book In Application.Workbooks
        BindSoon book
    Next book
End Sub

Private Sub host_WorkbookOpen(ByVal Wb As Workbook)
    BindSoon Wb
End Sub
