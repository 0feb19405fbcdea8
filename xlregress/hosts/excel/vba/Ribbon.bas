Attribute VB_Name = "Ribbon"
Option Explicit
Option Private Module

' The callbacks of ribbon.py's controls. Excel looks in every open project, hence the prefix.

' Model, level, constant is zero, live formulas, options: the order in which Python takes them.
Private settings As Variant

Public Sub XlregressAnalyse(control As IRibbonControl)
    Perform "analyse", control.Id
End Sub

Public Sub XlregressTemplate(control As IRibbonControl)
    Perform "template", control.Tag
End Sub

Public Sub XlregressTool(control As IRibbonControl)
    Perform control.Id, ""
End Sub

Public Sub XlregressSetting(control As IRibbonControl, ByRef returned As Variant)
    Dim chosen As Variant

    chosen = RibbonSettings()
    returned = chosen(PlaceOf(control.Id))
End Sub

Public Sub XlregressTyped(control As IRibbonControl, text As String)
    ChangeSetting control.Id, text
End Sub

Public Sub XlregressTicked(control As IRibbonControl, pressed As Boolean)
    ChangeSetting control.Id, pressed
End Sub

Public Function RibbonSettings() As Variant
    If IsEmpty(settings) Then settings = Array("linear", "95%", False, True, "")
    RibbonSettings = settings
End Function

Private Sub ChangeSetting(ByVal setting As String, ByVal newValue As Variant)
    settings = RibbonSettings()
    settings(PlaceOf(setting)) = newValue
End Sub

Private Function PlaceOf(ByVal setting As String) As Long
    Select Case setting
        Case "model": PlaceOf = 0
        Case "level": PlaceOf = 1
        Case "zero": PlaceOf = 2
        Case "live": PlaceOf = 3
        Case "options": PlaceOf = 4
    End Select
End Function
